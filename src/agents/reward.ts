// Rewards: a bar's net profit as the account makes it, in standard deviations of a full position's profit, then shaped.
import type { AccountConfig } from '../contract/results';
import { withoutStops } from '../contract/stops';
import type { Market } from '../market/bars';
import type { Environment } from '../trading/environment';
import type { TrainingInput, TrainingState } from './agent';
import { FILL_COST, LONG_PNL, PNL_COLUMNS, pnlTableOf, SHORT_PNL } from './pnl-table';

const REPETITION_STEPS = 1000;

export interface RewardModel {
  /** The costs and sizing that rewards are made under. */
  account: AccountConfig;
  /** The money that a reward of 1 stands for. */
  unit: number;
  pnl: Float32Array;
  /** Taken from the reward of each bar spent in the market. */
  holdingPenalty: number;
}

/** One unit, filled at the close, for a fee per unit alone, and with no limit to losses. */
export function oneUnitAccount({ bars }: Market, account: AccountConfig, perUnit: number): AccountConfig {
  return {
    ...withoutStops(account),
    fill: 'close',
    quantity: 1,
    capital: Math.ceil(1e6 * (Math.abs(bars.close[0]) || 1) * account.multiplier),
    costs: { perUnit, rate: 0, slippage: 0, carryLong: 0, carryShort: 0 },
    ...{ volTarget: undefined, maxLeverage: undefined, compound: undefined, lot: undefined },
    quotes: undefined,
    funding: undefined,
    assumed: [],
    stated: { perUnit: 'given' },
  };
}

/** @param caution the holding penalty, in standard errors of the training range's mean return */
export function rewardModelOf({ market, train }: TrainingInput, account: AccountConfig, caution: number): RewardModel {
  return {
    account,
    ...pnlTableOf(market, account, train),
    holdingPenalty: caution / Math.sqrt(train.end - train.start),
  };
}

/** What multiplies fees and slippage in a round's rewards. */
export function feeFactor({ settings, rounds }: TrainingState, round: number): number {
  return settings.trainingFee * Math.min(1, (round + 1) / (settings.feeWarmup * rounds));
}

/** The reward for holding a position of -1, 0 or 1 from this bar's fill to the next one's, before the cost of taking it. */
export function holdingReward({ pnl, holdingPenalty }: RewardModel, bar: number, position: number): number {
  return position === 0 ? 0 : pnl[PNL_COLUMNS * bar + (position > 0 ? LONG_PNL : SHORT_PNL)] - holdingPenalty;
}

/** What it takes from the reward to change the position by 1 at this bar. */
export function tradingCost({ pnl }: RewardModel, bar: number, feeFactor: number): number {
  return feeFactor * pnl[PNL_COLUMNS * bar + FILL_COST];
}

/** The reward for the step that an account has just taken, less a penalty. */
export function accountReward(
  { unit, holdingPenalty }: RewardModel,
  { stepCosts, target }: Environment,
  profit: number,
  feeFactor: number,
  penalty: number,
): number {
  const extraFee = (feeFactor - 1) * stepCosts;
  return (profit - extraFee) / unit - penalty - holdingPenalty * Math.abs(target);
}

/** The A3C paper's cure for buy and hold: a trading cost a step, for each full thousand steps with no change of position. */
export function repetitionPenalty(weight: number, stepsUnchanged: number, tradingCost: number): number {
  return weight * Math.floor(stepsUnchanged / REPETITION_STEPS) * Math.max(0, tradingCost);
}
