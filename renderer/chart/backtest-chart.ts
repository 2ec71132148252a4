import {
  type AutoscaleInfo,
  CandlestickSeries,
  createChart,
  HistogramSeries,
  type IChartApi,
  LineSeries,
  LineStyle,
  type UTCTimestamp,
} from 'lightweight-charts';
import type { Candle } from '../../src/contract/inspection';
import { formatTime, HOUR, SECOND } from '../../src/contract/time';
import { formatBarTime, formatPrice } from '../format';
import { baseOptions, currentPalette, faded, type Palette, PLAIN_SERIES } from './look';
import { Overlay, type Painter, type Scene } from './overlay';
import {
  markMergedTrades,
  markTrades,
  nameEquity,
  nameRanges,
  shadeRanges,
  showEquityExtremes,
  tintTrades,
} from './painters';
import type { Span } from './row-scale';

const PANES = { price: 0, position: 1, equity: 2 };
const PANE_SHARES = [63, 10, 27];
/** Room at each side of the view, as a share of it, so that the first and last marks are whole. */
const SIDE_MARGIN = 0.008;

/** The library needs times that rise, and ticks may share one; a repeat is moved on a microsecond, for the axis only. */
function axisTimes(candles: Candle[]): UTCTimestamp[] {
  let last = -Infinity;
  return candles.map(({ time }) => ((last = Math.max(time, last + 1)) / SECOND) as UTCTimestamp);
}

const priced = (formatter: (value: number) => string) => ({ type: 'custom', formatter, minMove: 1e-10 }) as const;

/** Three panes on one time axis: prices with trades, the position, and equity against buy and hold. */
export class BacktestChart {
  readonly #chart: IChartApi;
  readonly #series;
  readonly #sideLabels;
  #scene: Scene | null = null;
  #times: UTCTimestamp[] = [];
  #inView: Candle[] = [];

  constructor(container: HTMLElement, capital: number, onHover: (candle: Candle | null) => void) {
    const chart = (this.#chart = createChart(container, baseOptions(currentPalette())));
    chart.applyOptions({
      // A fixed width keeps the plot from shifting as the labels change.
      rightPriceScale: { minimumWidth: 76 },
      timeScale: { shiftVisibleRangeOnNewBar: false },
      localization: { timeFormatter: (time: UTCTimestamp) => this.#labelAt(time) },
    });

    const position = {
      ...PLAIN_SERIES,
      priceFormat: {
        ...priced((value) => (value > 0 ? 'Long' : 'Short')),
        tickmarksFormatter: (values: number[]) => values.map(() => ''),
      },
      autoscaleInfoProvider: () => ({ priceRange: { minValue: -1, maxValue: 1 } }),
    };
    const equity = {
      ...PLAIN_SERIES,
      crosshairMarkerVisible: false,
      priceFormat: priced((value) => value.toLocaleString('en-US', { maximumSignificantDigits: 7 })),
      autoscaleInfoProvider: () => this.#equityRange(),
    };
    this.#series = {
      price: chart.addSeries(CandlestickSeries, { ...PLAIN_SERIES, priceFormat: priced(formatPrice) }, PANES.price),
      long: chart.addSeries(HistogramSeries, position, PANES.position),
      short: chart.addSeries(HistogramSeries, position, PANES.position),
      buyAndHold: chart.addSeries(LineSeries, { ...equity, lineWidth: 1 }, PANES.equity),
      equity: chart.addSeries(LineSeries, { ...equity, lineWidth: 2 }, PANES.equity),
    };
    chart.panes().forEach((pane, index) => pane.setStretchFactor(PANE_SHARES[index]));

    const { price, short, equity: agent } = this.#series;
    const overlay = (under: Painter[], over: Painter[]) => new Overlay(() => this.#scene, { under, over });
    price.attachPrimitive(overlay([shadeRanges, tintTrades], [markTrades, markMergedTrades, nameRanges]));
    short.attachPrimitive(overlay([shadeRanges], []));
    agent.attachPrimitive(overlay([shadeRanges, showEquityExtremes], [nameEquity]));
    price.priceScale().applyOptions({ scaleMargins: { top: 0.16, bottom: 0.11 } });
    short.priceScale().applyOptions({ scaleMargins: { top: 0.1, bottom: 0.1 } });
    agent.priceScale().applyOptions({ scaleMargins: { top: 0.2, bottom: 0.08 } });
    // They name the two halves of the position pane on its axis.
    this.#sideLabels = [0.6, -0.6].map((price) => short.createPriceLine({ price, lineVisible: false }));
    agent.createPriceLine({ price: capital, color: '#8888', lineStyle: LineStyle.Dashed, axisLabelVisible: false });

    chart.subscribeCrosshairMove(({ logical }) => onHover(this.#scene?.window.candles[logical ?? -1] ?? null));
  }

  get plotWidth(): number {
    return this.#chart.timeScale().width();
  }

  style(palette: Palette): void {
    const { price, long, short, equity, buyAndHold } = this.#series;
    const { rising, falling } = palette;
    this.#chart.applyOptions(baseOptions(palette));
    // Rising candles are hollow, so that the two differ by more than colour.
    price.applyOptions({ upColor: palette.surface, borderUpColor: rising, wickUpColor: rising });
    price.applyOptions({ downColor: falling, borderDownColor: falling, wickDownColor: falling });
    long.applyOptions({ color: faded(palette.long, 0.75) });
    short.applyOptions({ color: faded(palette.short, 0.75) });
    for (const label of this.#sideLabels)
      label.applyOptions({ axisLabelColor: palette.surface, axisLabelTextColor: palette.muted });
    equity.applyOptions({ color: palette.accent });
    buyAndHold.applyOptions({ color: palette.muted });
  }

  draw(scene: Scene): void {
    const { candles } = scene.window;
    const times = axisTimes(candles);
    const { price, long, short } = this.#series;
    [this.#scene, this.#times] = [scene, times];

    const candleLength = (candles[candles.length - 1].time - candles[0].time) / candles.length;
    this.#chart
      .timeScale()
      .applyOptions({ timeVisible: candleLength < 6 * HOUR, secondsVisible: candleLength < 45 * SECOND });
    price.setData(candles.map(({ open, high, low, close }, i) => ({ time: times[i], open, high, low, close })));
    long.setData(candles.map(({ long }, i) => ({ time: times[i], value: long, ...hiddenIf(long === 0) })));
    short.setData(candles.map(({ short }, i) => ({ time: times[i], value: -short, ...hiddenIf(short === 0) })));
    // A point colours the line that leaves it. One range's equity does not lead on to the next one's.
    const endsRange = ({ end }: Candle): boolean => scene.ranges.some(({ start }) => start === end);
    for (const curve of ['equity', 'buyAndHold'] as const) {
      this.#series[curve].setData(
        candles.map((candle, i) => ({ time: times[i], value: candle[curve].close, ...hiddenIf(endsRange(candle)) })),
      );
    }
  }

  show(view: Span): void {
    if (!this.#scene) return;
    const { scale } = this.#scene;
    const [from, to] = [scale.placeOf(view.start), scale.placeOf(view.end)];
    const margin = SIDE_MARGIN * (to - from);
    this.#inView = scale.candles.slice(Math.max(0, Math.floor(from)), Math.max(0, Math.ceil(to)));
    this.#chart.timeScale().setVisibleLogicalRange({ from: from - margin, to: to - 1 + margin });
  }

  remove(): void {
    this.#chart.remove();
  }

  #labelAt(time: UTCTimestamp): string {
    const candle = this.#scene?.window.candles[this.#times.indexOf(time)];
    return candle ? formatBarTime(formatTime(candle.time)) : '';
  }

  /** Wide enough for the extremes, which the lines alone would not reach. */
  #equityRange(): AutoscaleInfo | null {
    const curves = this.#inView.flatMap(({ equity, buyAndHold }) => [equity, buyAndHold]);
    if (curves.length === 0) return null;
    const minValue = Math.min(...curves.map(({ low }) => low));
    return { priceRange: { minValue, maxValue: Math.max(...curves.map(({ high }) => high)) } };
  }
}

const hiddenIf = (hidden: boolean) => (hidden ? { color: 'transparent' } : {});
