// Runs a solver that sees a whole basket: on the training range, for an honest score on validation, and then on both.
import type { Agent } from '../agents/agent';
import type { Scale } from '../contract/members';
import type { AccountConfig } from '../contract/results';
import { withCrossSections } from '../features/cross-sections';
import { pooledScaler } from '../features/pooled';
import { buildFeatures } from '../features/table';
import { asBasket, byMember, widthOf } from '../market/basket';
import type { Market } from '../market/bars';
import { sliceMarket } from '../market/ranges';
import { createPolicy } from '../agents/registry';
import type { BasketAccount } from '../trading/portfolio/allocation';
import { faultIn } from './diagnoses';
import { outcomeOf } from './evaluation';
import type { Plan } from './plan';
import { scoredRows, type Scorer, type Solved } from './solve';

/** One instrument's account, as that of a basket of one. */
function asBasketAccount(account: AccountConfig): BasketAccount {
  const alone = { allocation: 'equal-risk', fillsAtNextClose: false, members: [{ ...account, symbol: '' }] } as const;
  return { ...account, portfolio: account.portfolio ?? { ...alone, members: [...alone.members] } };
}

/** The bars before the test range, with the columns that compare a basket's members. */
export const barsToFit = ({ split, features }: Plan, whole: Market): Market =>
  withCrossSections(sliceMarket(whole, { start: 0, end: split.validation.end }), features);

/**
 * Decides each member on its own bars, and trades them all as the real portfolio.
 * @param whole the basket that `market` begins, whose risks are worked out only once
 */
export function portfolioScorer(
  { settings, split, accounting: account, features: names }: Plan,
  market: Market,
  scaler: Scale[],
  whole: Market,
): Scorer {
  const rows = scoredRows(split);
  return async ({ design, weights }) => {
    const policy = await createPolicy(design);
    const positions = byMember(market, (own) => {
      const [features, all] = [buildFeatures(own, names, scaler).table, { start: 0, end: own.bars.time.length }];
      return policy.decide(weights, { market: own, features, settings }, all).positions;
    });
    const outcome = outcomeOf({ market: whole, account, settings, barDeviation: 0 }, positions, rows);
    return { positions: positions.slice(rows.start * widthOf(market)), ...outcome };
  };
}

export async function solveBasket(solver: Required<Agent>['panelSolver'], plan: Plan, whole: Market): Promise<Solved> {
  const { settings, split, accounting: account, features: names } = plan;
  const { train, validation } = split;
  const market = barsToFit(plan, whole);
  const panel = asBasket(market);
  const scaler: Scale[] = pooledScaler(panel.basket, names, train);
  const fitOn = solver({
    ...{ settings, market: panel, account: asBasketAccount(account), width: names.length },
    featuresOf: (member) => buildFeatures(panel.basket.members[member].market, names, scaler).table,
  });

  const hasValidation = validation.end > validation.start;
  const traded = portfolioScorer(plan, market, scaler, whole);
  const member = { ...fitOn({ start: train.start, end: validation.end }), scaler };
  const before = hasValidation ? await traded(fitOn(train)) : null;
  // A trader with no weight is flat, and any other trades.
  const fault = member.weights.some(Boolean)
    ? null
    : faultIn(await traded(member), hasValidation ? 'validation' : 'training');
  return {
    member,
    diagnoses: fault ? [fault] : [],
    ...(before && { refit: { validationProfit: before.netProfit }, heldOut: before.positions }),
  };
}
