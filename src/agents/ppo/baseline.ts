import { type Market, rulesAt } from '../../market/bars';
import { ACTIONS } from '../../nn/spec';
import { allowedTarget } from '../../trading/targets';
import type { Rollout } from '../neural/shard';
import { holdingReward, type RewardModel } from '../reward';

/**
 * The part of a step's advantage that is the market's luck: a mean of what each position earned at that bar. It does not depend
 * on the action taken, so the policy gradient stays unbiased, even where a stop makes the true reward another.
 * The variance is least when each action is weighted by its probability times the squared length of its score,
 * `onehot - p`. A sure policy then learns from every bar, and not only from the few at which it explores.
 */
export function marketBaseline(market: Market, reward: RewardModel, rollout: Rollout, step: number): number {
  const [p, at, bar] = [rollout.probabilities, ACTIONS * step, rollout.firstBar + step];
  const [rules, held] = [rulesAt(market, bar), rollout.heldInto(step)];
  const squares = p[at] ** 2 + p[at + 1] ** 2 + p[at + 2] ** 2;
  let [sum, weights] = [0, 0];
  for (let action = 0; action < ACTIONS; action++) {
    const weight = p[at + action] * Math.max(0, 1 - 2 * p[at + action] + squares);
    sum += weight * holdingReward(reward, bar, allowedTarget(rules, reward.account.longOnly, action - 1, held));
    weights += weight;
  }
  return weights > 0 ? sum / weights : 0;
}
