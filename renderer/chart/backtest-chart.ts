import {
  BaselineSeries,
  createChart,
  type IChartApi,
  type ISeriesApi,
  LineSeries,
  LineStyle,
  type MouseEventParams,
  PriceScaleMode,
  type SeriesType,
  type TickMarkType,
} from 'lightweight-charts';
import type { Candle } from '../../src/contract/chart';
import { MOST_COMPARED } from '../../src/contract/backtest-request';
import { DAY, SECOND } from '../../src/contract/time';
import { significant } from '../../src/presentation/format';
import { formatMoment } from '../../src/presentation/times';
import { instrumentPanes } from './instrument-panes';
import { type Legend, LEGENDS, paintLegend, PORTFOLIO_LEGENDS } from './legends';
import { baseOptions, comparedLines, currentPalette, faded, type Palette, PLAIN_SERIES } from './look';
import { type Focus, Overlay, type Scene, type Selection } from './overlay';
import { type PaneChoices, paneHeights, type PaneWish } from './pane-layout';
import * as paint from './painters';
import { type OwnPanes, type PaneHost, type Painters, scaleOver } from './panes';
import { portfolioPanes } from './portfolio-panes';
import type { Span } from './row-scale';
import { TimeAxis } from './time-axis';

/** From the top down. A formula's pane goes under the prices. */
const PANES = {
  instrument: [
    { name: 'Prices', share: 0.56, priority: 5 },
    { name: 'Signals', share: 0.11, priority: 2 },
    { name: 'Equity', share: 0.2, priority: 4 },
    { name: 'Drawdown', share: 0.09, priority: 1 },
  ],
  portfolio: [
    { name: "Portfolio's equity", share: 0.36, priority: 5 },
    { name: "Portfolio's drawdown", share: 0.11, priority: 2 },
    { name: 'Exposure', share: 0.13, priority: 1 },
    { name: 'Weights', share: 0.4, priority: 4, least: 100 },
  ],
} satisfies Record<string, PaneWish[]>;
const FORMULA_PANE = { share: 0.14, priority: 3 };
/** Room at each side of the view, as a fraction of it, so that the first and last marks are whole. */
const SIDE_MARGIN = 0.008;
const TIME_AXIS_PIXELS = 26;
const CLEAR = 'transparent';
const UNDRAWN = Object.fromEntries(
  ['color', 'topLineColor', 'bottomLineColor', 'bottomFillColor1', 'bottomFillColor2'].map((part) => [part, CLEAR]),
);

interface Listeners {
  /** The candle that the legends read: the one under the pointer, or else the last in view. */
  onRead(candle: Candle | null): void;
  onPick(selection: Selection): void;
  /** The panes have been laid out anew, or a divider has been dragged. */
  onPanes(panes: { name: string; height: number }[]): void;
}

const priced = (formatter: (value: number) => string) => ({ type: 'custom', formatter, minMove: 1e-10 }) as const;

/** Equity and drawdown on one time axis, under an instrument's panes or over a portfolio's. */
export class BacktestChart {
  readonly #chart: IChartApi;
  readonly #series;
  readonly #capitalLine;
  readonly #deepestLabel;
  readonly #own: OwnPanes;
  readonly #overlays = new Set<Overlay>();
  readonly #focus: Focus = { candle: null, selection: null };
  #scene: Scene | null = null;
  #axis = new TimeAxis([], 'UTC');
  #inView: Candle[] = [];
  #pointedAt: number | undefined;
  #wishes: PaneWish[] = [];
  #measured = '';

  constructor(
    container: HTMLElement,
    private readonly kind: keyof typeof PANES,
    private readonly listeners: Listeners,
  ) {
    const chart = (this.#chart = createChart(container, baseOptions(currentPalette())));
    chart.applyOptions({
      // A fixed width keeps the plot from shifting as the labels change.
      rightPriceScale: { minimumWidth: 76, scaleMargins: { top: 0, bottom: 0 } },
      timeScale: {
        shiftVisibleRangeOnNewBar: false,
        tickMarkFormatter: (stamp: number, kind: TickMarkType) => this.#axis.tickLabel(stamp, kind),
      },
      localization: { timeFormatter: (stamp: number) => this.#labelAt(stamp) },
    });

    // A formula's pane moves these down, so they are known by what they were at first.
    let panes = chart.panes();
    const heightOf = (pane: number) => (): number => panes[pane]?.getHeight() ?? 0;
    const scaled = (
      height: () => number,
      format: (value: number) => string,
      of: (candle: Candle) => number[],
      above = 2,
      below = 4,
    ) => {
      // The library asks for each series of a pane, several times a frame.
      let known = { inView: this.#inView, values: [] as number[] };
      const autoscaleInfoProvider = () => {
        if (known.inView !== this.#inView) known = { inView: this.#inView, values: this.#inView.flatMap(of) };
        return scaleOver(known.values, paint.LEGEND_PIXELS + above, below, height());
      };
      return { ...PLAIN_SERIES, crosshairMarkerVisible: false, priceFormat: priced(format), autoscaleInfoProvider };
    };
    const host: PaneHost = {
      ...{ chart, heightOf, scaled },
      scene: () => this.#scene,
      inView: () => this.#inView,
      overlay: (...parts) => this.#overlay(...parts),
    };
    // Panes are made from the top down.
    const above = kind === 'instrument' ? instrumentPanes(host) : null;
    const [equityPane, drawdownPane] = above ? [2, 3] : [0, 1];
    // Wide enough for the extremes, which the lines alone would not reach.
    const equity = scaled(
      heightOf(equityPane),
      (value) => significant(value, 7),
      ({ equity, buyAndHold, compared }) =>
        [equity, ...(this.#scene?.hidesBenchmark ? [] : [buyAndHold]), ...compared].flatMap(({ low, high }) => [
          low,
          high,
        ]),
      2,
    );
    const drawdown = scaled(
      heightOf(drawdownPane),
      (value) => (value > 0 ? '' : `${significant(100 * value, 3)}%`),
      ({ drawdown }) => [-Math.max(drawdown, 1e-4), 0],
      0,
    );
    this.#series = {
      buyAndHold: chart.addSeries(LineSeries, { ...equity, lineWidth: 1 }, equityPane),
      compared: Array.from({ length: MOST_COMPARED }, () =>
        chart.addSeries(LineSeries, { ...equity, lineWidth: 2 }, equityPane),
      ),
      equity: chart.addSeries(LineSeries, { ...equity, lineWidth: 2 }, equityPane),
      drawdown: chart.addSeries(BaselineSeries, { ...drawdown, lineWidth: 1 }, drawdownPane),
    };
    const series = this.#series;
    this.#own = above ?? portfolioPanes(host);
    panes = chart.panes();
    this.#overlay(series.equity, above ? LEGENDS.equity : PORTFOLIO_LEGENDS.equity, {
      under: [paint.showEquityExtremes],
      over: above ? [] : [paint.nameRanges],
    });
    this.#overlay(series.drawdown, LEGENDS.drawdown);
    const rule = { price: 0, color: '#8888', lineStyle: LineStyle.Dashed, axisLabelVisible: false };
    this.#capitalLine = series.equity.createPriceLine(rule);
    // The pane is often too low for any tick but zero.
    this.#deepestLabel = series.drawdown.createPriceLine({ price: 0, lineVisible: false });

    chart.subscribeCrosshairMove(({ logical }) => {
      this.#pointedAt = logical;
      this.#read();
    });
    chart.subscribeClick((event) => this.#pick(event));
  }

  get plotWidth(): number {
    return this.#chart.timeScale().width();
  }

  style(palette: Palette): void {
    const { equity, buyAndHold, compared, drawdown } = this.#series;
    const wash = faded(palette.loss, 0.2);
    this.#chart.applyOptions(baseOptions(palette));
    this.#own.style(palette);
    equity.applyOptions({ color: palette.accent });
    buyAndHold.applyOptions({ color: palette.muted });
    drawdown.applyOptions({
      topLineColor: palette.loss,
      bottomLineColor: palette.loss,
      bottomFillColor1: wash,
      bottomFillColor2: wash,
    });
    this.#deepestLabel.applyOptions({ axisLabelColor: palette.surface, axisLabelTextColor: palette.loss });
    comparedLines(palette).forEach(({ color, style }, i) => compared[i].applyOptions({ color, lineStyle: style }));
  }

  draw(scene: Scene): void {
    const { window, inspection } = scene;
    const { candles } = window;
    const series = this.#series;
    [this.#scene, this.#axis] = [scene, new TimeAxis(candles, scene.zone)];
    const times = this.#axis.stamps;
    // Under a crosshair, each series' new data makes the library hit-test them all. A drag's next move brings it back.
    if (this.#chart.chartElement().matches(':active')) {
      this.#chart.clearCrosshairPosition();
      this.#pointedAt = undefined;
    }

    const candleLength = (candles[candles.length - 1].time - candles[0].time) / candles.length;
    this.#chart
      .timeScale()
      .applyOptions({ timeVisible: candleLength < DAY / 2, secondsVisible: candleLength < 45 * SECOND });
    this.#capitalLine.applyOptions({ price: inspection.accounting.capital });

    // A point colours the line that leaves it. One range's account does not lead on to the next one's.
    const breaks = new Set(inspection.ranges.map(({ start }) => start));
    const points = (valueOf: (candle: Candle) => number | null | undefined, broken = true) =>
      candles.flatMap((candle, i) => {
        const value = valueOf(candle) ?? null;
        const hidden = broken && breaks.has(candle.end) && UNDRAWN;
        return value === null ? [] : { time: times[i], value, ...hidden };
      });
    series.equity.setData(points(({ equity }) => equity.close));
    series.buyAndHold.setData(points(({ buyAndHold }) => (scene.hidesBenchmark ? null : buyAndHold.close)));
    series.drawdown.setData(points(({ drawdown }) => -drawdown));
    series.compared.forEach((line, index) => {
      const data = points(({ compared }) => compared[index]?.close);
      if (data.length > 0 || line.data().length > 0) line.setData(data);
    });
    this.#own.draw(scene, times, points);
  }

  /** @param formulas those that have a pane of their own, as the last scene drew them */
  layOut(height: number, formulas: string[], choices: PaneChoices): void {
    const [main, ...others] = PANES[this.kind];
    this.#wishes = [main, ...formulas.map((name) => ({ name, ...FORMULA_PANE })), ...others];
    const panes = this.#chart.panes();
    const heights = paneHeights(this.#wishes, height - TIME_AXIS_PIXELS - (panes.length - 1), choices);
    panes.forEach((pane, index) => pane.setStretchFactor(Math.max(1, heights[index] ?? 0)));
  }

  /** Of the first pane. */
  useLogScale(isLog: boolean): void {
    this.#chart
      .priceScale('right', 0)
      .applyOptions({ mode: isLog ? PriceScaleMode.Logarithmic : PriceScaleMode.Normal });
  }

  show(view: Span): void {
    if (!this.#scene) return;
    const { scale } = this.#scene;
    const [left, right] = [scale.placeOf(view.start), scale.placeOf(view.end)];
    // Until a finer window comes, the view may lie within one candle, which the library refuses to show.
    const widening = Math.max(0, (1 - (right - left)) / 2);
    const [from, to] = [left - widening, right + widening];
    const margin = SIDE_MARGIN * (to - from);
    this.#inView = scale.candles.slice(Math.max(0, Math.floor(from)), Math.max(0, Math.ceil(to)));
    this.#deepestLabel.applyOptions({ price: -Math.max(0, ...this.#inView.map(({ drawdown }) => drawdown)) });
    this.#chart.timeScale().setVisibleLogicalRange({ from: from - margin, to: to - 1 + margin });
    this.#read();
  }

  select(selection: Selection | null): void {
    this.#focus.selection = selection;
    this.#read();
    for (const overlay of this.#overlays) overlay.repaint();
  }

  /** With its legends, and without the crosshair. */
  picture(): HTMLCanvasElement {
    return this.#chart.takeScreenshot(true, false);
  }

  remove(): void {
    this.#chart.remove();
  }

  /** Returns the means to take it off. */
  #overlay(
    series: ISeriesApi<SeriesType>,
    legend: Legend,
    { under = [], over = [], legends = [], axis = [] }: Painters = {},
  ) {
    const overlay = new Overlay(() => this.#scene && { ...this.#scene, ...this.#focus }, {
      under: [paint.shadeRanges, paint.ruleHandovers, ...under, paint.markSelectedBar],
      over,
      legend: [() => this.#measure(), paint.coverIfFolded, paintLegend(legend), ...legends],
      axis: [...axis, paint.coverIfFolded],
    });
    series.attachPrimitive(overlay);
    this.#overlays.add(overlay);
    return (): void => {
      series.detachPrimitive(overlay);
      this.#overlays.delete(overlay);
    };
  }

  /** The library tells of no change in its panes' heights, but paints after each. */
  #measure(): void {
    const panes = this.#chart
      .panes()
      .map((pane, index) => ({ name: this.#wishes[index]?.name ?? '', height: pane.getHeight() }));
    const measured = JSON.stringify(panes);
    if (measured !== this.#measured) this.listeners.onPanes(panes);
    this.#measured = measured;
  }

  #read(): void {
    const bar = this.#focus.selection?.bar ?? -1;
    const candle =
      this.#scene?.window.candles[this.#pointedAt ?? -1] ??
      this.#inView.find(({ start, end }) => start <= bar && bar < end) ??
      this.#inView.at(-1) ??
      null;
    this.listeners.onRead((this.#focus.candle = candle));
  }

  /** A trade if the click is on one of its marks, and otherwise the last bar of the candle. */
  #pick(event: MouseEventParams): void {
    const candle = this.#scene?.window.candles[event.logical ?? -1];
    if (!this.#scene || !candle || !event.point) return;
    this.listeners.onPick(this.#own.markAt?.(event, this.#scene) ?? { bar: candle.end - 1, trade: null });
  }

  #labelAt(stamp: number): string {
    const time = this.#axis.timeAt(stamp);
    if (!this.#scene || time === undefined) return '';
    return formatMoment(time, this.#scene.zone, this.#scene.inspection.fixedZone !== null);
  }
}
