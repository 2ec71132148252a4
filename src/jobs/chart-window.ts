import type { Candle, ChartWindow, DrawnTrade, MergedMark } from '../contract/inspection';
import type { Market } from '../market/bars';
import { firstRowFrom, type Rows } from '../market/ranges';
import { candlesFrom, candlesUpTo, fittingTimeframe, timeframesOf } from '../market/timeframes';
import type { Ledger, Trade } from '../trading/ledger';

/** A range with its own two ledgers, each of which starts flat. */
export interface Segment {
  agent: Ledger;
  benchmark: Ledger;
}

/** The room that a trade's two marks need, and that a merged mark's number needs, in candles at their narrowest. */
const CANDLES_PER_TRADE = 4;
const CANDLES_PER_MERGED_MARK = 10;

function extremes(lows: Float64Array, highs: Float64Array, start: number, end: number) {
  let [low, high] = [Infinity, -Infinity];
  for (let i = start; i < end; i++) {
    if (lows[i] < low) low = lows[i];
    if (highs[i] > high) high = highs[i];
  }
  return { low, high };
}

function equityOver({ rows, equity }: Ledger, { start, end }: Rows): Candle['equity'] {
  return { close: equity[end - 1 - rows.start], ...extremes(equity, equity, start - rows.start, end - rows.start) };
}

function sidesOver({ rows, units }: Ledger, { start, end }: Rows) {
  let [long, short] = [0, 0];
  for (let i = start - rows.start; i < end - rows.start; i++) {
    if (units[i] > 0) long++;
    else if (units[i] < 0) short++;
  }
  return { long: long / (end - start), short: short / (end - start) };
}

function drawn({ side, entryBar, exitBar, entryPrice, exitPrice, profit, open }: Trade): DrawnTrade {
  return { side, entryBar, exitBar, entryPrice, exitPrice, profit, open };
}

/** Cuts a backtest into windows for the chart. Its segments follow one another with no gap. */
export class ChartSource {
  readonly rows: Rows;
  /** Of every segment, in order. */
  readonly trades: Trade[];
  readonly #entryBars: Int32Array;
  readonly #exitBars: Int32Array;
  readonly #timeframes;

  constructor(
    private readonly market: Market,
    private readonly segments: Segment[],
  ) {
    this.trades = segments.flatMap(({ agent }) => agent.trades);
    this.#entryBars = Int32Array.from(this.trades, ({ entryBar }) => entryBar);
    this.#exitBars = Int32Array.from(this.trades, ({ exitBar }) => exitBar);
    this.rows = { start: segments[0].agent.rows.start, end: segments[segments.length - 1].agent.rows.end };
    const cuts = [this.rows.start, ...segments.map(({ agent }) => agent.rows.end)];
    this.#timeframes = timeframesOf(market, cuts);
  }

  window(wanted: Rows, maxCandles: number): ChartWindow {
    const { rows } = this;
    const start = Math.max(rows.start, Math.min(wanted.start, rows.end - 1));
    const view = { start, end: Math.max(start + 1, Math.min(wanted.end, rows.end)) };

    const timeframe = fittingTimeframe(this.#timeframes, view, maxCandles);
    const inView = candlesFrom(timeframe, view);
    const cut = [
      ...candlesUpTo(timeframe, { start: rows.start, end: inView[0].start }, inView.length),
      ...inView,
      ...candlesFrom(timeframe, { start: inView[inView.length - 1].end, end: rows.end }, inView.length),
    ];
    const sent = { start: cut[0].start, end: cut[cut.length - 1].end };
    const trades = this.#tradesTouching(sent);

    // The margins may be far busier than the view, so they have a limit too.
    const room = maxCandles / CANDLES_PER_TRADE;
    const roomy = this.#tradesTouching(view).length <= room && trades.length <= 10 * room;
    const oneByOne = roomy || timeframe === this.#timeframes[0];
    return {
      timeframe: timeframe.label,
      candles: cut.map((candle) => this.#candle(candle)),
      trades: oneByOne ? trades.map(drawn) : [],
      mergedMarks: oneByOne ? [] : this.#mergedMarks(view, sent, Math.ceil(maxCandles / CANDLES_PER_MERGED_MARK)),
    };
  }

  #candle(rows: Rows): Candle {
    const { time, open, high, low, close } = this.market.bars;
    const [{ agent, benchmark }] = this.segments.filter(({ agent }) => rows.start < agent.rows.end);
    return {
      ...rows,
      time: time[rows.start],
      open: open[rows.start],
      close: close[rows.end - 1],
      ...extremes(low, high, rows.start, rows.end),
      ...sidesOver(agent, rows),
      equity: equityOver(agent, rows),
      buyAndHold: equityOver(benchmark, rows),
    };
  }

  #tradesTouching({ start, end }: Rows): Trade[] {
    return this.trades.slice(firstRowFrom(this.#exitBars, start), firstRowFrom(this.#entryBars, end));
  }

  /** Grouped by the clock and not by the view, so that they stay put while the chart is panned. */
  #mergedMarks(view: Rows, sent: Rows, most: number): MergedMark[] {
    const { low, high } = this.market.bars;
    return candlesFrom(fittingTimeframe(this.#timeframes, view, most), sent).flatMap(({ start, end }) => {
      const entered = this.trades.slice(firstRowFrom(this.#entryBars, start), firstRowFrom(this.#entryBars, end));
      if (entered.length === 0) return [];
      const longs = entered.filter(({ side }) => side === 1).length;
      return { start, end, longs, shorts: entered.length - longs, ...extremes(low, high, start, end) };
    });
  }
}
