// Runs a solver that sees a whole basket: on the training range, for an honest score on validation, and then on both.
import type { Agent, Learned } from '../agents/agent';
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
import type { Solved } from './solve';

/** One instrument's account, as that of a basket of one. */
function asBasketAccount(account: AccountConfig): BasketAccount {
  const alone = { allocation: 'equal-risk', fillsAtNextClose: false, members: [{ ...account, symbol: '' }] } as const;
  return { ...account, portfolio: account.portfolio ?? { ...alone, members: [...alone.members] } };
}

export async function solveBasket(
  solver: Required<Agent>['panelSolver'],
  { settings, split: { train, validation }, accounting: account, features: names }: Plan,
  whole: Market,
): Promise<Solved> {
  const market = withCrossSections(sliceMarket(whole, { start: 0, end: validation.end }), names);
  const panel = asBasket(market);
  const scaler: Scale[] = pooledScaler(panel.basket, names, train);
  const tableOf = (own: Market) => buildFeatures(own, names, scaler).table;
  const fitOn = solver({
    ...{ settings, market: panel, account: asBasketAccount(account), width: names.length },
    featuresOf: (member) => tableOf(panel.basket.members[member].market),
  });

  const hasValidation = validation.end > validation.start;
  const rows = hasValidation ? validation : train;
  async function traded({ design, weights }: Learned) {
    const policy = await createPolicy(design);
    const positions = byMember(market, (own) => {
      const all = { start: 0, end: own.bars.time.length };
      return policy.decide(weights, { market: own, features: tableOf(own), settings }, all).positions;
    });
    return { positions, ...outcomeOf({ market: whole, account, settings, barDeviation: 0 }, positions, rows) };
  }
  const member = { ...fitOn({ start: train.start, end: validation.end }), scaler };
  const before = hasValidation ? await traded(fitOn(train)) : null;
  // A trader with no weight is flat, and any other trades.
  const fault = member.weights.some(Boolean)
    ? null
    : faultIn(await traded(member), hasValidation ? 'validation' : 'training');
  const heldOut = before?.positions.slice(rows.start * widthOf(market));
  return {
    member,
    diagnoses: fault ? [fault] : [],
    ...(before && { refit: { validationProfit: before.netProfit }, heldOut }),
  };
}
