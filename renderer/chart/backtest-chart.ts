import {
  type AutoscaleInfo,
  BaselineSeries,
  CandlestickSeries,
  createChart,
  HistogramSeries,
  type IChartApi,
  type ISeriesApi,
  LineSeries,
  LineStyle,
  type Logical,
  type MouseEventParams,
  type SeriesType,
  type TickMarkType,
} from 'lightweight-charts';
import type { Candle } from '../../src/contract/chart';
import { MOST_COMPARED } from '../../src/contract/backtest-request';
import { DAY, SECOND } from '../../src/contract/time';
import { brief, formatPrice, significant } from '../../src/presentation/format';
import { formatMoment } from '../../src/presentation/times';
import { FormulaLines, valuesNearPrices } from './formula-lines';
import { formatFormulaValue, formulaLegend, type Legend, LEGENDS, paintFormulasOnPrices, paintLegend } from './legends';
import { baseOptions, comparedLines, currentPalette, faded, type Palette, PLAIN_SERIES } from './look';
import { type Focus, Overlay, type Painter, type Scene, type Selection } from './overlay';
import * as paint from './painters';
import type { Span } from './row-scale';
import { drawStopLines } from './stop-lines';
import { TimeAxis } from './time-axis';
import { endsOf, MARK_SIZE, markMergedTrades, markTrades } from './trade-marks';

const PANES = { price: 0, signals: 1, equity: 2, drawdown: 3 };
const PANE_SHARES = [52, 14, 23, 11];
/** Room at each side of the view, as a fraction of it, so that the first and last marks are whole. */
const SIDE_MARGIN = 0.008;
const CLEAR = 'transparent';
const UNDRAWN = Object.fromEntries(
  ['color', 'topLineColor', 'bottomLineColor', 'bottomFillColor1', 'bottomFillColor2'].map((part) => [part, CLEAR]),
);

interface Listeners {
  /** The candle that the legends read: the one under the pointer, or else the last in view. */
  onRead(candle: Candle | null): void;
  onPick(selection: Selection): void;
}

const priced = (formatter: (value: number) => string) => ({ type: 'custom', formatter, minMove: 1e-10 }) as const;

/** Room is in pixels, so that a tall pane gives no more to its legend than a low one. */
function scaleOver(values: number[], above: number, below: number, height: number): AutoscaleInfo | null {
  if (values.length === 0) return null;
  // Margins that outgrew the pane would turn its scale upside down.
  const fit = Math.min(1, (0.6 * height) / (above + below));
  return {
    priceRange: { minValue: Math.min(...values), maxValue: Math.max(...values) },
    margins: { above: fit * above, below: fit * below },
  };
}

/** Four panes on one time axis: prices with trades, what the agent wanted, equity, and drawdown. Formulas may add more. */
export class BacktestChart {
  readonly #chart: IChartApi;
  readonly #series;
  readonly #capitalLine;
  readonly #deepestLabel;
  readonly #formulaLines: FormulaLines;
  readonly #overlays = new Set<Overlay>();
  readonly #focus: Focus = { candle: null, selection: null };
  #scene: Scene | null = null;
  #axis = new TimeAxis([], 'UTC');
  #inView: Candle[] = [];
  #pointedAt: number | undefined;

  constructor(
    container: HTMLElement,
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
    const price = scaled(
      heightOf(PANES.price),
      formatPrice,
      (candle) => [candle.low, candle.high, ...(this.#scene ? valuesNearPrices(candle, this.#scene) : [])],
      30,
      paint.STRIP_PIXELS + 18,
    );
    const volume = { ...PLAIN_SERIES, priceScaleId: 'volume' };
    const signal = scaled(heightOf(PANES.signals), brief, ({ outputs }) => (outputs ? [outputs.value] : [-1, 1]), 2);
    // Wide enough for the extremes, which the lines alone would not reach.
    const equity = scaled(
      heightOf(PANES.equity),
      (value) => significant(value, 7),
      ({ equity, buyAndHold, compared }) => [equity, buyAndHold, ...compared].flatMap(({ low, high }) => [low, high]),
      2,
    );
    const drawdown = scaled(
      heightOf(PANES.drawdown),
      (value) => (value > 0 ? '' : `${significant(100 * value, 3)}%`),
      ({ drawdown }) => [-Math.max(drawdown, 1e-4), 0],
      0,
    );
    this.#series = {
      volume: chart.addSeries(HistogramSeries, volume, PANES.price),
      price: chart.addSeries(CandlestickSeries, price, PANES.price),
      signal: chart.addSeries(LineSeries, { ...signal, lineWidth: 1 }, PANES.signals),
      buyAndHold: chart.addSeries(LineSeries, { ...equity, lineWidth: 1 }, PANES.equity),
      compared: Array.from({ length: MOST_COMPARED }, () =>
        chart.addSeries(LineSeries, { ...equity, lineWidth: 2 }, PANES.equity),
      ),
      equity: chart.addSeries(LineSeries, { ...equity, lineWidth: 2 }, PANES.equity),
      drawdown: chart.addSeries(BaselineSeries, { ...drawdown, lineWidth: 1 }, PANES.drawdown),
    };
    const series = this.#series;
    panes = chart.panes();
    panes.forEach((pane, index) => pane.setStretchFactor(PANE_SHARES[index]));
    series.volume.priceScale().applyOptions({ scaleMargins: { top: 0.82, bottom: 0 } });
    series.volume.applyOptions({
      autoscaleInfoProvider: () =>
        scaleOver(
          [0, ...this.#inView.map(({ volume }) => volume ?? 0)],
          0,
          paint.STRIP_PIXELS,
          0.18 * heightOf(PANES.price)(),
        ),
    });

    const overPrices = [paint.joinTicks, drawStopLines, markTrades, markMergedTrades, paint.nameRanges];
    this.#overlay(series.price, LEGENDS.prices, [paint.showPositions], overPrices, [paintFormulasOnPrices]);
    this.#overlay(series.signal, LEGENDS.signals, [paint.showSignals]);
    this.#overlay(series.equity, LEGENDS.equity, [paint.showEquityExtremes]);
    this.#overlay(series.drawdown, LEGENDS.drawdown, []);
    this.#formulaLines = new FormulaLines({
      chart,
      scaleOf: (index, height) =>
        scaled(height, formatFormulaValue, ({ formulas }) =>
          formulas[index] ? [formulas[index].low, formulas[index].high] : [],
        ),
      furnish: (line, index) => this.#overlay(line, formulaLegend(index), [paint.showFormulaExtremes(index)]),
    });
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
    const { volume, signal, equity, buyAndHold, compared, drawdown } = this.#series;
    const wash = faded(palette.loss, 0.2);
    this.#chart.applyOptions(baseOptions(palette));
    volume.applyOptions({ color: faded(palette.muted, 0.28) });
    signal.applyOptions({ color: faded(palette.text, 0.85) });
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
    const { window, inspection, palette } = scene;
    const { candles } = window;
    const series = this.#series;
    [this.#scene, this.#axis] = [scene, new TimeAxis(candles, scene.zone)];
    const times = this.#axis.stamps;

    const candleLength = (candles[candles.length - 1].time - candles[0].time) / candles.length;
    this.#chart
      .timeScale()
      .applyOptions({ timeVisible: candleLength < DAY / 2, secondsVisible: candleLength < 45 * SECOND });
    // Rising candles are hollow, so that the two differ by more than colour. Ticks have a painter of their own.
    const { rising, falling, surface } =
      window.timeframe === 'tick' ? { rising: CLEAR, falling: CLEAR, surface: CLEAR } : palette;
    series.price.applyOptions({
      ...{ upColor: surface, borderUpColor: rising, wickUpColor: rising },
      ...{ downColor: falling, borderDownColor: falling, wickDownColor: falling },
    });
    series.signal.applyOptions({ lineVisible: candles[0].outputs !== null });
    this.#capitalLine.applyOptions({ price: inspection.accounting.capital });

    // A point colours the line that leaves it. One range's account does not lead on to the next one's.
    const breaks = new Set(inspection.ranges.map(({ start }) => start));
    const points = (valueOf: (candle: Candle) => number | null | undefined, broken = true) =>
      candles.flatMap((candle, i) => {
        const value = valueOf(candle) ?? null;
        const hidden = broken && breaks.has(candle.end) && UNDRAWN;
        return value === null ? [] : { time: times[i], value, ...hidden };
      });
    series.price.setData(candles.map(({ open, high, low, close }, i) => ({ time: times[i], open, high, low, close })));
    series.volume.setData(points(({ volume }) => volume, false));
    series.signal.setData(points(({ outputs, target }) => outputs?.value ?? target, false));
    series.equity.setData(points(({ equity }) => equity.close));
    series.buyAndHold.setData(points(({ buyAndHold }) => buyAndHold.close));
    series.drawdown.setData(points(({ drawdown }) => -drawdown));
    series.compared.forEach((line, index) => {
      const data = points(({ compared }) => compared[index]?.close);
      if (data.length > 0 || line.data().length > 0) line.setData(data);
    });
    this.#formulaLines.draw(scene, times);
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
    under: Painter[],
    over: Painter[] = [],
    legends: Painter[] = [],
  ) {
    const overlay = new Overlay(() => this.#scene && { ...this.#scene, ...this.#focus }, {
      under: [paint.shadeRanges, paint.ruleHandovers, ...under, paint.markSelectedBar],
      over,
      legend: [paintLegend(legend), ...legends],
    });
    series.attachPrimitive(overlay);
    this.#overlays.add(overlay);
    return (): void => {
      series.detachPrimitive(overlay);
      this.#overlays.delete(overlay);
    };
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
  #pick({ logical, point, paneIndex }: MouseEventParams): void {
    const candle = this.#scene?.window.candles[logical ?? -1];
    if (!this.#scene || !candle || !point) return;
    const { window, scale } = this.#scene;
    const surface = {
      x: (place: number) => this.#chart.timeScale().logicalToCoordinate(Math.floor(place) as Logical) ?? NaN,
      y: (price: number) => this.#series.price.priceToCoordinate(price) ?? NaN,
    };
    const marks = window.trades.flatMap((trade) => {
      const { entry, exit } = endsOf(trade, scale, surface);
      const off = (x: number, y: number): number => Math.hypot(x - point.x, y - point.y);
      return [
        { trade, bar: trade.decisionBar, off: off(entry[0], entry[1] + 0.6 * MARK_SIZE * trade.side) },
        { trade, bar: trade.exitDecisionBar ?? 0, off: trade.open ? Infinity : off(...exit) },
      ];
    });
    const [hit] = marks
      .filter(({ off }) => paneIndex === PANES.price && off <= MARK_SIZE)
      .sort((a, b) => a.off - b.off);
    this.listeners.onPick(hit ? { bar: hit.bar, trade: hit.trade } : { bar: candle.end - 1, trade: null });
  }

  #labelAt(stamp: number): string {
    const time = this.#axis.timeAt(stamp);
    if (!this.#scene || time === undefined) return '';
    return formatMoment(time, this.#scene.zone, this.#scene.inspection.fixedZone !== null);
  }
}
