import type { IPrimitivePaneView, ISeriesPrimitive, Logical, SeriesAttachedParameter } from 'lightweight-charts';
import type { Candle, ChartWindow } from '../../src/contract/chart';
import type { Inspection } from '../../src/contract/inspection';
import type { ShownTrade } from '../../src/contract/trades';
import type { Palette } from './look';
import type { RowScale } from './row-scale';

/** All that the chart shows at one moment. */
export interface Scene {
  window: ChartWindow;
  scale: RowScale;
  inspection: Inspection;
  zone: string;
  isSuspect: boolean;
  hidesBenchmark: boolean;
  palette: Palette;
}

/** The bar whose decision is being explained, and the trade that it opened or ended. */
export interface Selection {
  bar: number;
  trade: ShownTrade | null;
}

/** What changes too often to be worth new data: the candle that the legends read, and what is selected. */
export interface Focus {
  candle: Candle | null;
  selection: Selection | null;
}

/** A pane to paint on, in CSS pixels. */
export interface Surface {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  /** Of a place along the candles. */
  x(place: number): number;
  /** Of a value on the pane's scale. */
  y(value: number): number;
}

export type Painter = (surface: Surface, scene: Scene & Focus) => void;

/** Lets painters draw under and over a series. It holds no data: the scene is read at each paint. */
export class Overlay implements ISeriesPrimitive {
  #host: SeriesAttachedParameter | null = null;
  readonly #views: IPrimitivePaneView[];
  readonly #axisViews: IPrimitivePaneView[];

  constructor(
    private readonly scene: () => (Scene & Focus) | null,
    { under, over, legend, axis }: Record<'under' | 'over' | 'legend' | 'axis', Painter[]>,
  ) {
    this.#views = [this.#view('bottom', under), this.#view('normal', over), this.#view('top', legend)];
    this.#axisViews = axis.length > 0 ? [this.#view('top', axis)] : [];
  }

  attached(host: SeriesAttachedParameter): void {
    this.#host = host;
  }

  detached(): void {
    this.#host = null;
  }

  repaint(): void {
    this.#host?.requestUpdate();
  }

  paneViews(): IPrimitivePaneView[] {
    return this.#views;
  }

  priceAxisPaneViews(): IPrimitivePaneView[] {
    return this.#axisViews;
  }

  #view(zOrder: 'bottom' | 'normal' | 'top', painters: Painter[]): IPrimitivePaneView {
    return {
      zOrder: () => zOrder,
      renderer: () => ({
        draw: (target) =>
          target.useMediaCoordinateSpace(({ context, mediaSize }) => this.#paint(painters, context, mediaSize)),
      }),
    };
  }

  #paint(painters: Painter[], context: CanvasRenderingContext2D, { width, height }: Pick<Surface, 'width' | 'height'>) {
    const scene = this.scene();
    if (!scene || !this.#host) return;
    const { chart, series } = this.#host;
    // The library converts whole indices only, and puts a candle's middle on its index.
    const [first, second] = [0, 1].map((index) => chart.timeScale().logicalToCoordinate(index as Logical) ?? NaN);
    const x = (place: number): number => first + (place - 0.5) * (second - first);
    const y = (value: number): number => series.priceToCoordinate(value) ?? NaN;
    for (const paint of painters) {
      context.save();
      paint({ context, width, height, x, y }, scene);
      context.restore();
    }
  }
}
