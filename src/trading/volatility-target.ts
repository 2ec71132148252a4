// Volatility targeting: how large a full position is at each close. It reads only the closes so far, and no account.
import type { AccountConfig } from '../contract/results';
import { DAY } from '../contract/time';
import type { Market } from '../market/bars';
import { YEAR } from '../market/calendar';
import { leverageLimit } from './sizing';

/** Squared returns fade over this long, or over so many bars if that is longer. There is no position before that many. */
const [MEMORY, BARS] = [30 * DAY, 20];
/** The size stays until the wanted one is this far from it, or every bar would pay for a small trade. */
const BAND = 0.1;

type Targeting = Pick<AccountConfig, 'volTarget' | 'maxLeverage'>;

/** One instrument's. It survives JSON. */
export interface VolatilityState {
  bars: number;
  time: number;
  close: number;
  /** Fading sums of squared log returns, and of the time that they took. Nights count, so their ratio needs no calendar. */
  squares: number;
  elapsed: number;
  scale: number;
}

export class VolatilityTarget {
  state: VolatilityState = { bars: 0, time: 0, close: 0, squares: 0, elapsed: 0, scale: 0 };
  private readonly memory: number;

  private constructor(
    private readonly target: number,
    private readonly limit: number,
    interval: number | null,
  ) {
    this.memory = Math.max(MEMORY, BARS * (interval ?? 0));
  }

  static of(config: Targeting, interval: number | null): VolatilityTarget | null {
    return config.volTarget ? new VolatilityTarget(config.volTarget, leverageLimit(config), interval) : null;
  }

  /** Returns the value of a full position, as a multiple of capital. */
  update(time: number, close: number): number {
    const { state } = this;
    if (state.bars++ > 0) {
      const kept = Math.exp((state.time - time) / this.memory);
      state.squares = kept * state.squares + Math.log(close / state.close) ** 2;
      state.elapsed = kept * state.elapsed + (time - state.time);
    }
    state.time = time;
    state.close = close;
    if (state.bars <= BARS || !(state.squares > 0 && state.elapsed > 0)) return state.scale;
    const wanted = Math.min(this.limit, this.target / Math.sqrt((state.squares * YEAR) / state.elapsed));
    if (Math.abs(wanted - state.scale) > BAND * wanted) state.scale = wanted;
    return state.scale;
  }
}

/** A verdict runs a dozen accounts on the same bars. */
const latest = new WeakMap<Float64Array, { key: string; scale: Float64Array }>();

/** The market with the `scale` that this account trades it at. */
export function withScale(market: Market, config: Targeting): Market {
  const target = VolatilityTarget.of(config, market.interval);
  if (!target) return market;
  const [{ time, close }, key] = [market.bars, `${config.volTarget} ${config.maxLeverage}`];
  const known = latest.get(close);
  const scale = known?.key === key ? known.scale : close.map((price, row) => target.update(time[row], price));
  latest.set(close, { key, scale });
  return { ...market, scale };
}
