// Rewards: a bar's net profit as the account makes it, in standard deviations of a full position's profit, then shaped.
import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import type { Ledger } from '../trading/ledger';
import { sampleDeviation } from '../trading/ratios';
import type { TrainingInput, TrainingState } from './agent';
import { FILL_COST, LONG_PNL, PNL_COLUMNS, pnlTableOf, SHORT_PNL } from './pnl-table';
import type { RewardSettings } from './reward-settings';

const REPETITION_STEPS = 1000;
/** A flat account's variance decays to zero, and its next trade would then be worth any reward. */
const LEAST_VARIANCE = 0.01;

// Slots of what a reward remembers of one account's path. Zeros are a fresh start.
const [BARS, DRAWDOWN, MAX_DRAWDOWN, MEAN, SQUARE] = [0, 1, 2, 3, 4];
export const REWARD_MEMORY = 5;

/** Turns a bar's profit, in standard deviations, into its reward. */
type Reward = (profit: number, memory: Float64Array, settings: RewardSettings) => number;

export const REWARDS: Record<RewardSettings['reward'], Reward> = {
  profit: (profit) => profit,

  /** A bar pays for what it adds to its window's max drawdown, so a window sums to profit − penalty x max drawdown. */
  drawdown(profit, memory, { drawdownPenalty, rewardWindow }) {
    if (memory[BARS]++ % rewardWindow === 0) memory[DRAWDOWN] = memory[MAX_DRAWDOWN] = 0;
    memory[DRAWDOWN] = Math.max(0, memory[DRAWDOWN] - profit);
    const deepening = Math.max(0, memory[DRAWDOWN] - memory[MAX_DRAWDOWN]);
    memory[MAX_DRAWDOWN] += deepening;
    return profit - drawdownPenalty * deepening;
  },

  /**
   * Moody and Saffell's differential Sharpe ratio: (B ΔA − A ΔB / 2) / (B − A²)^1.5, where A and B are moving averages of
   * the profit and of its square. They start as those of a full position with no edge.
   */
  sharpe(profit, memory, { rewardWindow }) {
    if (memory[BARS]++ === 0) memory[SQUARE] = 1;
    const [mean, square] = [memory[MEAN], memory[SQUARE]];
    const variance = Math.max(LEAST_VARIANCE, square - mean * mean);
    const [meanChange, squareChange] = [profit - mean, profit * profit - square];
    memory[MEAN] += meanChange / rewardWindow;
    memory[SQUARE] += squareChange / rewardWindow;
    return ((variance + mean * mean) * meanChange - 0.5 * mean * squareChange) / (variance * Math.sqrt(variance));
  },
};

/** What a range's equity is worth under a reward, in money, and the standard error of that if there were no edge. */
export function objectiveOf(
  settings: RewardSettings,
  { equity, netProfit }: Pick<Ledger, 'equity' | 'netProfit'>,
  unit: number,
  standardError: number,
): { objective: number; objectiveError: number } {
  if (settings.reward === 'profit' || equity.length === 0)
    return { objective: netProfit, objectiveError: standardError };
  const before = equity[equity.length - 1] - netProfit;
  const profits = equity.map((now, bar) => now - (bar > 0 ? equity[bar - 1] : before));
  if (settings.reward === 'drawdown') {
    const memory = new Float64Array(REWARD_MEMORY);
    const objective = profits.reduce((sum, profit) => sum + REWARDS.drawdown(profit, memory, settings), 0);
    return { objective, objectiveError: standardError };
  }
  // The profit of this Sharpe ratio at the risk of a full position. Profits that never vary have no ratio.
  const risk = sampleDeviation(profits);
  if (!risk) return { objective: 0, objectiveError: 0 };
  return { objective: (netProfit * unit) / risk, objectiveError: unit * Math.sqrt(profits.length) };
}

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
    ...account,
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

/** An account's profit in a step, in standard deviations, with its trading costs multiplied. */
export function trainingProfit({ unit }: RewardModel, profit: number, costs: number, feeFactor: number): number {
  return (profit - (feeFactor - 1) * costs) / unit;
}

/** The A3C paper's cure for buy and hold: a trading cost a step, for each full thousand steps with no change of position. */
export function repetitionPenalty(weight: number, stepsUnchanged: number, tradingCost: number): number {
  return weight * Math.floor(stepsUnchanged / REPETITION_STEPS) * Math.max(0, tradingCost);
}
