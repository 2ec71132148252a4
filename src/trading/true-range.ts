// What stops must know of the bars so far: the average true range, and whether highs and lows are real.
import { hasStops, type StopSettings } from '../contract/stops';
import type { Market, RangeColumns } from '../market/bars';

export const ATR_BARS = 14;

/** It survives JSON. */
export interface RangeState extends RangeColumns<number> {
  bars: number;
  close: number;
}

export class RangeMeter {
  state: RangeState = { bars: 0, close: 0, atr: 0, wickless: 0 };

  /** Wilder's ATR, as the formula `atr(14)` has it. Until that is ready it is the mean so far, so that a first trade has a stop. */
  update(open: number, high: number, low: number, close: number): RangeState {
    const { state } = this;
    const range = state.bars === 0 ? high - low : Math.max(high, state.close) - Math.min(low, state.close);
    state.atr += (range - state.atr) / Math.max(1, Math.min(ATR_BARS, state.bars++));
    state.close = close;
    if (high - low > Math.abs(close - open)) state.wickless = 0;
    else if (high > low) state.wickless++;
    return state;
  }
}

/** A verdict runs a dozen accounts on the same bars. */
const known = new WeakMap<Float64Array, RangeColumns>();

function rangesOf({ open, high, low, close }: Market['bars']): RangeColumns {
  const [meter, atr, wickless] = [new RangeMeter(), new Float64Array(close.length), new Float64Array(close.length)];
  for (let row = 0; row < close.length; row++) {
    const state = meter.update(open[row], high[row], low[row], close[row]);
    atr[row] = state.atr;
    wickless[row] = state.wickless;
  }
  return { atr, wickless };
}

/** The market with its `ranges`, if this account has stops. */
export function withRanges(market: Market, config: StopSettings): Market {
  if (!hasStops(config)) return market;
  const ranges = known.get(market.bars.high) ?? rangesOf(market.bars);
  known.set(market.bars.high, ranges);
  return { ...market, ranges };
}
