import { UserError } from '../contract/errors';
import type { Accounting } from '../contract/results';
import { BarRule, type Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { Account } from '../trading/account';
import { shared } from './team';

// A bar's row. A full short and a full long earn the first two from this decision's fill to the next one's.
export const SHORT_EARNS = 0;
export const LONG_EARNS = 1;
export const FILL_COSTS = 2;
/** The bar before's full position, as a share of this bar's. They differ when positions are sized by capital. */
export const RESIZED = 3;
export const PAYOFFS = 4;

/**
 * The market does not react to the agent, so the ledger can say what every action would have earned at every bar.
 * The table is in units of `unit`: the deviation of a full position's earnings over the training range.
 */
export function payoffsOf(market: Market, terms: Accounting, { start, end }: Rows) {
  const eitherSide = { ...terms, longOnly: false };
  const [asSet, atClose] = [terms.fill, 'close' as const].map(
    (fill) => new Account({ ...market, rules: null }, { ...eitherSide, fill }),
  );
  const rules = market.rules?.map((rule) => rule & ~BarRule.hold) ?? null;
  const holder = new Account({ ...market, rules }, eitherSide);
  const { leaving, entering } = holder;

  const earnings = (bar: number, side: number): number => {
    holder.target = holder.units = 0;
    holder.step(bar, side);
    const first = entering.gain - entering.carry;
    holder.step(bar + 1, side, bar + 2 === end);
    const rolled = rules !== null && rules[bar + 1] & BarRule.roll;
    return first + leaving.gain - leaving.carry - (rolled ? leaving.cost + entering.cost : 0);
  };

  const payoffs = shared(Float32Array, PAYOFFS * end);
  let [sum, squares] = [0, 0];
  for (let bar = start, fullBefore = 0; bar < end - 1; bar++) {
    const unhindered = rules !== null && rules[bar] & BarRule.flatten ? atClose : asSet;
    unhindered.target = unhindered.units = 0;
    unhindered.step(bar, 1);
    payoffs[PAYOFFS * bar + RESIZED] = fullBefore / unhindered.units;
    fullBefore = unhindered.units;
    payoffs[PAYOFFS * bar + FILL_COSTS] = unhindered.entering.cost;
    payoffs[PAYOFFS * bar + SHORT_EARNS] = earnings(bar, -1);
    const long = (payoffs[PAYOFFS * bar + LONG_EARNS] = earnings(bar, 1));
    sum += long;
    squares += long * long;
  }
  const count = end - 1 - start;
  const unit = Math.sqrt(Math.max(0, squares / count - (sum / count) ** 2));
  if (!(unit > 0)) throw new UserError('Prices never move in the training range, so there is nothing to learn.');
  for (let i = 0; i < payoffs.length; i++) if (i % PAYOFFS !== RESIZED) payoffs[i] /= unit;
  return { payoffs, unit };
}
