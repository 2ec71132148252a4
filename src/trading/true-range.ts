// What stops must know of the bars so far: the average true range, and whether highs and lows are real.
import { hasStops, type StopSettings, usesAtr } from '../contract/stops';
import type { Bars, Market, RangeColumns } from '../market/bars';

const ATR_BARS = 14;
/** After this many moving bars with no wick, highs and lows are taken to be only copies of opens and closes. */
export const WICKLESS_BARS = 20;

/**
 * Wilder's ATR, as the formula `atr(14)` has it. Until that is ready it is the mean so far, so that a first trade has a stop.
 * @param before the close before this row
 */
function nextAtr(atr: number, row: number, before: number, high: number, low: number): number {
  if (row === 0) return high - low;
  return atr + (Math.max(high, before) - Math.min(low, before) - atr) * (1 / Math.min(ATR_BARS, row));
}

const hasWick = (open: number, high: number, low: number, close: number): boolean =>
  high - low > Math.abs(close - open);

const nextWickless = (count: number, open: number, high: number, low: number, close: number): number =>
  hasWick(open, high, low, close) ? 0 : count + Number(high > low);

/** It survives JSON. */
export interface RangeState extends RangeColumns<number> {
  bars: number;
  close: number;
}

export class RangeMeter {
  state: RangeState = { bars: 0, close: 0, atr: 0, wickless: 0 };

  update(open: number, high: number, low: number, close: number): RangeState {
    const { state } = this;
    state.atr = nextAtr(state.atr, state.bars++, state.close, high, low);
    state.wickless = nextWickless(state.wickless, open, high, low, close);
    state.close = close;
    return state;
  }
}

function atrOf({ high, low, close }: Bars): Float64Array {
  const column = new Float64Array(close.length);
  for (let row = 0, atr = 0; row < close.length; row++)
    column[row] = atr = nextAtr(atr, row, close[Math.max(0, row - 1)], high[row], low[row]);
  return column;
}

/** Only the counts that matter are kept, and most markets have none. */
function wicklessOf({ open, high, low, close }: Bars): Pick<Partial<RangeColumns>, 'wickless'> {
  let wickless: Float64Array | undefined;
  for (let row = 0, count = 0; row < close.length; row++) {
    // No run that starts here can be long enough if the last bar that it needs has a wick.
    const last = row + WICKLESS_BARS - 1;
    if (count === 0 && last < close.length && hasWick(open[last], high[last], low[last], close[last])) row = last;
    count = nextWickless(count, open[row], high[row], low[row], close[row]);
    if (count >= WICKLESS_BARS) (wickless ??= new Float64Array(close.length))[row] = count;
  }
  return wickless ? { wickless } : {};
}

/** A verdict runs a dozen accounts on the same bars. */
const known = new WeakMap<Float64Array, Partial<RangeColumns>>();

/** The market with as much of its `ranges` as this account's stops read. */
export function withRanges(market: Market, config: StopSettings): Market {
  // Bars of several instruments in turn come with each one's own.
  if (!hasStops(config) || (market.carry && market.ranges)) return market;
  const { bars } = market;
  const ranges: Partial<RangeColumns> = known.get(bars.high) ?? wicklessOf(bars);
  if (usesAtr(config)) ranges.atr ??= atrOf(bars);
  known.set(bars.high, ranges);
  return { ...market, ranges };
}
