// What the backtest's chart lends to the panes that differ between one instrument and a portfolio.
import type {
  AutoscaleInfo,
  IChartApi,
  ISeriesApi,
  LineData,
  MouseEventParams,
  SeriesPartialOptions,
  SeriesType,
  UTCTimestamp,
} from 'lightweight-charts';
import type { Candle } from '../../src/contract/chart';
import type { Legend } from './legends';
import type { Palette } from './look';
import type { Painter, Scene, Selection } from './overlay';

export type Painters = Partial<Record<'under' | 'over' | 'legends' | 'axis', Painter[]>>;

export interface PaneHost {
  chart: IChartApi;
  scene(): Scene | null;
  inView(): Candle[];
  /** Of a pane, by its place before any formula's was added. */
  heightOf(pane: number): () => number;
  /** The options of a series whose pane is scaled to these values of the candles in view. Margins are in pixels. */
  scaled(
    height: () => number,
    format: (value: number) => string,
    of: (candle: Candle) => number[],
    above?: number,
    below?: number,
  ): SeriesPartialOptions<{ crosshairMarkerVisible: boolean }>;
  /** Gives a series' pane its legend and its background. Returns the means to undo that. */
  overlay(series: ISeriesApi<SeriesType>, legend: Legend, painters?: Painters): () => void;
}

/** @param broken whether its line stops at the end of each range */
export type Points = (valueOf: (candle: Candle) => number | null | undefined, broken?: boolean) => LineData[];

export interface OwnPanes {
  style(palette: Palette): void;
  draw(scene: Scene, times: UTCTimestamp[], points: Points): void;
  /** The mark that a click is on, if any. */
  markAt?(event: MouseEventParams, scene: Scene): Selection | undefined;
}

/** Room is in pixels, so that a tall pane gives no more to its legend than a low one. */
export function scaleOver(values: number[], above: number, below: number, height: number): AutoscaleInfo | null {
  if (values.length === 0) return null;
  // Margins that outgrew the pane would turn its scale upside down.
  const fit = Math.min(1, (0.6 * height) / (above + below));
  return {
    priceRange: { minValue: Math.min(...values), maxValue: Math.max(...values) },
    margins: { above: fit * above, below: fit * below },
  };
}
