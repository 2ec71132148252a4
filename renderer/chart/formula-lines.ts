// The user's formulas on the chart: lines over the prices, or each in a pane of its own under them.
import {
  type IChartApi,
  type ISeriesApi,
  LineSeries,
  type LineSeriesPartialOptions,
  PriceScaleMode,
  type UTCTimestamp,
} from 'lightweight-charts';
import type { Candle } from '../../src/contract/chart';
import { formulaLine, PLAIN_SERIES } from './look';
import type { Scene } from './overlay';

interface Host {
  chart: IChartApi;
  /** How the line of this formula scales a pane of its own. */
  scaleOf(index: number, height: () => number): LineSeriesPartialOptions;
  /** Gives such a pane its legend and its background. Returns the means to undo that. */
  furnish(series: ISeriesApi<'Line'>, index: number): () => void;
}

/** The values of the lines on the prices, as far as the prices' scale should make room for them. */
export const valuesNearPrices = ({ formulas, close }: Candle, { window }: Scene): number[] =>
  formulas.flatMap((value, index) =>
    window.formulas[index]?.onPrices && value && value.close > close / 2 && value.close < 2 * close ? value.close : [],
  );

export class FormulaLines {
  #lines: { series: ISeriesApi<'Line'>; unfurnish?: () => void }[] = [];
  #places = '';

  constructor(private readonly host: Host) {}

  draw({ window: { formulas, candles }, palette }: Scene, times: UTCTimestamp[]): void {
    this.#arrange(formulas.map(({ onPrices }) => onPrices));
    this.#lines.forEach(({ series }, index) => {
      const { color, style, width } = formulaLine(palette, formulas, index);
      series.applyOptions({ color, lineStyle: style, lineWidth: width });
      // A point colours the line that leaves it, so the last before a gap is clear.
      const points = candles.map(({ formulas }, at) => {
        const value = formulas[index];
        const gap = candles[at + 1]?.formulas[index] === null && { color: 'transparent' };
        return value ? { time: times[at], value: value.close, ...gap } : { time: times[at] };
      });
      series.setData(points);
    });
  }

  #arrange(onPrices: boolean[]): void {
    if (onPrices.join() === this.#places) return;
    this.#places = onPrices.join();
    const { chart, scaleOf, furnish } = this.host;
    for (const { series, unfurnish } of this.#lines) {
      unfurnish?.();
      chart.removeSeries(series);
    }
    const plain = { ...PLAIN_SERIES, crosshairMarkerVisible: false };
    let panes = 0;
    this.#lines = onPrices.map((isOnPrices, index) => {
      if (isOnPrices) return { series: chart.addSeries(LineSeries, { ...plain, autoscaleInfoProvider: () => null }) };
      const series = chart.addSeries(LineSeries, plain, chart.panes().length);
      const pane = series.getPane();
      series.applyOptions(scaleOf(index, () => pane.getHeight()));
      // A new pane would take the prices' log scale, on which small values and negative ones are bent out of shape.
      series.priceScale().applyOptions({ mode: PriceScaleMode.Normal });
      pane.moveTo(++panes);
      return { series, unfurnish: furnish(series, index) };
    });
  }
}
