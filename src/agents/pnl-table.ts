// The profit and loss of each position at each bar, from which rewards are read.
import { UserError } from '../contract/errors';
import type { AccountConfig } from '../contract/results';
import { withoutStops } from '../contract/stops';
import { BarRule, type Market } from '../market/bars';
import { type Rows, sliceMarket } from '../market/ranges';
import { Environment } from '../trading/environment';
import { lotShortfall } from '../trading/lots';
import { atMid } from '../trading/spread';
import { shared } from '../market/shared-memory';

// A bar's row. A full short and a full long earn the first two from this decision's fill to the next one's.
export const SHORT_PNL = 0;
export const LONG_PNL = 1;
export const FILL_COST = 2;
/** The bar before's full position, as a fraction of this bar's. They differ when positions are sized by capital or volatility. */
export const RESIZED = 3;
export const PNL_COLUMNS = 4;

/**
 * The market does not react to the agent, so the ledger can say what every action would have earned at every bar.
 * The table is in units of `unit`: the standard deviation of a full position's profit over the training range.
 */
export function pnlTableOf(quoted: Market, config: AccountConfig, { start, end }: Rows) {
  const shortfall = lotShortfall(quoted, config, { start, end });
  if (shortfall && shortfall.fraction > 0.5) throw new UserError('capital-under-one-lot', shortfall);
  // One cost serves for a buy and a sale, so the table is of mid prices.
  const market = atMid(quoted, config);
  // Agents take any part of a row, so it is not rounded to lots. A row knows no path, and so no stop.
  const eitherSide = { ...withoutStops(config), longOnly: false, lot: undefined };
  const [asSet, atClose] = [config.fill, 'close' as const].map(
    (fill) => new Environment({ ...market, rules: null }, { ...eitherSide, fill }),
  );
  const rules = market.rules?.map((rule) => rule & ~(BarRule.hold | BarRule.closed)) ?? null;
  const holder = new Environment(sliceMarket({ ...market, rules }, { start: 0, end }), eitherSide);
  const { account } = holder;

  const has = (bar: number, rule: number): boolean => rules !== null && (rules[bar] & rule) !== 0;

  // Where nothing trades, a decision that a later one replaces earns nothing, and the last one filled earns it all.
  const earnings = (bar: number, side: number): number => {
    holder.reset(bar);
    holder.submit(side);
    if (!account.couldFill) return 0;
    let rollCosts = 0;
    do {
      holder.advance();
      const paid = holder.costs;
      holder.submit(side);
      if (account.rolled) rollCosts += holder.costs - paid;
    } while (!account.couldFill && ++bar < end - 1);
    return holder.netProfit + holder.costs - rollCosts;
  };

  const pnl = shared(Float32Array, PNL_COLUMNS * end);
  let [sum, squares] = [0, 0];
  for (let bar = start, fullBefore = 0; bar < end - 1; bar++) {
    const unhindered = has(bar, BarRule.flatten) ? atClose : asSet;
    unhindered.reset(bar);
    unhindered.submit(1);
    const { units } = unhindered;
    pnl[PNL_COLUMNS * bar + RESIZED] = has(bar, BarRule.reset) || units === 0 ? 0 : fullBefore / units;
    fullBefore = units;
    pnl[PNL_COLUMNS * bar + FILL_COST] = unhindered.costs;
    // No decision closes a position that outlives its session, so none would pay for it.
    const closeOut = has(bar + 1, BarRule.reset) ? unhindered.costs : 0;
    pnl[PNL_COLUMNS * bar + SHORT_PNL] = earnings(bar, -1) - closeOut;
    const long = (pnl[PNL_COLUMNS * bar + LONG_PNL] = earnings(bar, 1) - closeOut);
    sum += long;
    squares += long * long;
  }
  const count = end - 1 - start;
  const unit = Math.sqrt(Math.max(0, squares / count - (sum / count) ** 2));
  if (!(unit > 0)) throw new UserError('prices-never-move');
  for (let i = 0; i < pnl.length; i++) if (i % PNL_COLUMNS !== RESIZED) pnl[i] /= unit;
  return { pnl, unit };
}
