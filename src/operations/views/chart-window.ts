import type { Candle, ChartFormula, ChartWindow, Lane } from '../../contract/chart';
import { UserError } from '../../contract/errors';
import type { Market } from '../../market/bars';
import type { Rows } from '../../market/ranges';
import {
  candlesFrom,
  candlesUpTo,
  fits,
  fittingTimeframe,
  type Timeframe,
  timeframesOf,
} from '../../market/timeframes';
import type { RangeLedgers } from '../../simulation/backtest';
import type { SignalSeries } from '../../simulation/signals';
import type { Ledger } from '../../trading/ledger';
import { marksOf } from './trade-marks';
import type { TradeList } from './trade-list';

export interface Framing {
  /** How many candles there is room for. */
  maxCandles: number;
  zone?: string;
  /** Used if it needs no more than twice that room. */
  timeframe?: string;
  /** Each with its value at every bar; null if these bars do not allow it. */
  formulas?: (ChartFormula & { values: Float64Array | null })[];
  /** The class whose members a portfolio's lanes are to be. */
  class?: string;
}

/** What a basket adds to each candle, of its portfolio or of one member. */
export type BasketLayer = (ofClass?: string) => {
  lanes: Lane[];
  over(rows: Rows, ledger: Ledger): Pick<Candle, 'weight' | 'portfolio'>;
};

type MergedBars = Omit<Candle, 'formulas'>;

/** Candles of this many bars are worth keeping, and there can be only a few thousand of each timeframe. */
const BARS_WORTH_KEEPING = 1000;
/** The room that a merged mark's number needs, in candles at their narrowest. */
const CANDLES_PER_MERGED_MARK = 9;
/** The room that an arrow needs. */
const CANDLES_PER_ARROW = 2.5;

function extremes(lows: Float64Array, highs: Float64Array, start: number, end: number) {
  let [low, high] = [Infinity, -Infinity];
  for (let i = start; i < end; i++) {
    if (lows[i] < low) low = lows[i];
    if (highs[i] > high) high = highs[i];
  }
  return { low, high };
}

function sum(values: Float32Array | Float64Array, { start, end }: Rows, stride = 1, offset = 0): number {
  let total = 0;
  for (let row = start; row < end; row++) total += values[stride * row + offset];
  return total;
}

function equityOver({ rows, equity }: Ledger, { start, end }: Rows): Candle['equity'] {
  return { close: equity[end - 1 - rows.start], ...extremes(equity, equity, start - rows.start, end - rows.start) };
}

/** A formula is worked out on the dataset's own bars, and a longer candle shows its last value. */
function formulaOver(values: Float64Array, { start, end }: Rows): Candle['formulas'][number] {
  let last = end - 1;
  while (last >= start && !Number.isFinite(values[last])) last--;
  if (last < start) return null;
  const [close, { low, high }] = [values[last], extremes(values, values, start, end)];
  return Number.isFinite(high - low) ? { close, low, high } : { close, low: close, high: close };
}

function trailAt({ rows, trail }: Ledger, row: number): number | undefined {
  const level = trail?.[row - rows.start] ?? NaN;
  return Number.isFinite(level) ? level : undefined;
}

function sidesOver({ rows, exposed: units }: Ledger, { start, end }: Rows) {
  let [long, short] = [0, 0];
  for (let i = start - rows.start; i < end - rows.start; i++) {
    if (units[i] > 0) long++;
    else if (units[i] < 0) short++;
  }
  return { long: long / (end - start), short: short / (end - start) };
}

/** The peak of equity before every so many bars, from which the drawdown in any rows can be found. */
class Peaks {
  static readonly EVERY = 256;
  readonly #before: number[] = [];

  constructor(
    private readonly ledger: Ledger,
    capital: number,
  ) {
    const { equity } = ledger;
    for (let i = 0, peak = capital; i < equity.length; i++) {
      if (i % Peaks.EVERY === 0) this.#before.push(peak);
      if (equity[i] > peak) peak = equity[i];
    }
  }

  deepestIn({ start, end }: Rows): number {
    const { rows, equity } = this.ledger;
    const [first, last] = [start - rows.start, end - rows.start];
    const block = Math.floor(first / Peaks.EVERY);
    let [peak, deepest] = [this.#before[block], 0];
    for (let i = block * Peaks.EVERY; i < last; i++) {
      if (equity[i] > peak) peak = equity[i];
      else if (i >= first && peak - equity[i] > deepest * peak) deepest = (peak - equity[i]) / peak;
    }
    return deepest;
  }
}

/** Cuts a backtest into windows for the chart. Its ranges follow one another with no gap. */
export class ChartData {
  readonly rows: Rows;
  readonly #peaks: Peaks[] = [];
  readonly #longCandles = new Map<string, MergedBars>();

  constructor(
    private readonly market: Market,
    private readonly ranges: RangeLedgers[],
    private readonly trades: TradeList,
    private readonly series: Pick<SignalSeries, 'positions' | 'outputs'>,
    private readonly capital: number,
    private readonly basketLayer?: BasketLayer,
  ) {
    this.rows = { start: ranges[0].strategy.rows.start, end: ranges[ranges.length - 1].strategy.rows.end };
  }

  window(wanted: Rows, { maxCandles, zone, timeframe: label, formulas = [], class: ofClass }: Framing): ChartWindow {
    const layer = this.basketLayer?.(ofClass);
    const { rows } = this;
    const start = this.#within(wanted.start);
    const view = { start, end: Math.max(start + 1, Math.min(wanted.end, rows.end)) };

    const timeframes = this.#timeframes(zone);
    const timeframe =
      timeframes.find((one) => one.label === label && fits(one, view, 2 * maxCandles)) ??
      fittingTimeframe(timeframes, view, maxCandles);
    const drawn = formulas.flatMap(({ values, ...formula }) => (values ? { values, formula } : []));
    const inView = candlesFrom(timeframe, view);
    const candles = [
      ...candlesUpTo(timeframe, { start: rows.start, end: inView[0].start }, inView.length),
      ...inView,
      ...candlesFrom(timeframe, { start: inView[inView.length - 1].end, end: rows.end }, inView.length),
    ].map((rows) => ({
      ...this.#candle(rows, layer, ofClass),
      formulas: drawn.map(({ values }) => formulaOver(values, rows)),
    }));

    const crowding = inView.length / maxCandles;
    const spacing = {
      slots: fittingTimeframe(timeframes, view, Math.ceil(maxCandles / CANDLES_PER_MERGED_MARK)),
      candlesPerSlot: Math.floor(CANDLES_PER_MERGED_MARK * crowding),
      candlesPerArrow: Math.ceil(CANDLES_PER_ARROW * crowding),
    };
    return {
      timeframe: timeframe.label,
      candles,
      formulas: drawn.map(({ formula }) => formula),
      refusedFormulas: formulas.flatMap(({ formula, values }) => (values ? [] : formula)),
      lanes: layer?.lanes ?? [],
      ...(this.market.basket ? { trades: [], mergedMarks: [] } : marksOf(candles, this.trades, spacing)),
    };
  }

  /** The rows of so many candles, with this row in the middle unless an end of the chart is nearer. */
  around(wanted: number, count: number, label: string, zone?: string): { row: number; view: Rows } {
    const timeframe = this.#timeframes(zone).find((one) => one.label === label);
    if (!timeframe) throw new UserError('no-such-timeframe', { timeframe: label });
    const row = this.#within(wanted);
    const { start } = timeframe.candleAt(row);
    const later = candlesFrom(timeframe, { start, end: this.rows.end }, count);
    const wantedEarlier = Math.max(Math.floor(count / 2), count - later.length);
    const earlier = candlesUpTo(timeframe, { start: this.rows.start, end: start }, wantedEarlier);
    const candles = [...earlier, ...later].slice(0, count);
    return { row, view: { start: candles[0].start, end: candles[candles.length - 1].end } };
  }

  #within(row: number): number {
    return Math.max(this.rows.start, Math.min(row, this.rows.end - 1));
  }

  #timeframes(zone?: string): Timeframe[] {
    return timeframesOf(this.market, [this.rows.start, ...this.ranges.map(({ strategy }) => strategy.rows.end)], zone);
  }

  #candle(rows: Rows, layer?: ReturnType<BasketLayer>, ofClass = ''): MergedBars {
    if (rows.end - rows.start < BARS_WORTH_KEEPING) return this.#merge(rows, layer);
    const key = `${rows.start}-${rows.end}-${ofClass}`;
    const candle = this.#longCandles.get(key) ?? this.#merge(rows, layer);
    this.#longCandles.set(key, candle);
    return candle;
  }

  #merge(rows: Rows, layer?: ReturnType<BasketLayer>): MergedBars {
    const { time, open, high, low, close, volume } = this.market.bars;
    const { positions, outputs } = this.series;
    const range = this.ranges.findIndex(({ strategy }) => rows.start < strategy.rows.end);
    const { strategy, benchmark, compared } = this.ranges[range];
    const bars = rows.end - rows.start;
    const output = (index: number): number => sum(outputs, rows, outputs.length / positions.length, index) / bars;
    return {
      ...rows,
      time: time[rows.start],
      open: open[rows.start],
      close: close[rows.end - 1],
      ...extremes(low, high, rows.start, rows.end),
      volume: volume && sum(volume, rows),
      ...sidesOver(strategy, rows),
      // A portfolio has no one position.
      target: this.market.basket ? 0 : sum(positions, rows) / bars,
      ...layer?.over(rows, strategy),
      outputs: outputs.length > 0 ? { short: output(0), flat: output(1), long: output(2), value: output(3) } : null,
      trail: trailAt(strategy, rows.end - 1),
      equity: equityOver(strategy, rows),
      buyAndHold: equityOver(benchmark, rows),
      compared: compared.map((ledger) => equityOver(ledger, rows)),
      drawdown: (this.#peaks[range] ??= new Peaks(strategy, this.capital)).deepestIn(rows),
    };
  }
}
