// Proximal policy optimisation (Schulman and others, 2017), recurrent. A round is one rollout and several epochs on it.
// Each epoch runs the network again from the rollout's first recurrent state, and makes one update.
//
//   error      d = r + gamma * V(next state) - V(state)
//   advantage  A = d + gamma * lambda * (the next step's A)
//   ratio      q = p(action) / its probability in the rollout
//   weight     W = A - the market's baseline
//   loss         = 0.25 * (V - return)^2 - min(q * W, clip(q) * W) - entropy * H(p)      summed over the rollout
//
// Advantages are not standardised. Rewards are in standard deviations already, and a flat agent's would be blown up.
import { ACTIONS } from '../../nn/spec';
import { actOnAccount } from '../neural/act-on-account';
import type { Learning } from '../neural/learner';
import { writePolicyGradient } from '../neural/policy-gradient';
import { type Rollout, type UpdateRule, VALUE_SLOPE } from '../neural/shard';
import { OWN_TOTALS, STEPS } from '../neural/state';
import { marketBaseline } from './baseline';
import type { PpoSettings } from './settings';

const [KL, CLIPPED, ERRORS, ERROR_SQUARES, RETURNS, RETURN_SQUARES] = [0, 1, 2, 3, 4, 5].map((i) => OWN_TOTALS + i);

export const ppoUpdate: UpdateRule<PpoSettings> = (training, network, totals) => {
  const { market, reward, settings, rolloutSteps } = training;
  const { gamma, gaeLambda, clipRange, updateEpochs, entropy } = settings;
  const { values, valueGradients } = network;
  const valueAt = (rollout: Rollout, step: number): number => values.data[rollout.rowOf(step) * values.stride];
  const probabilityAt = ({ probabilities, actions }: Rollout, step: number): number =>
    probabilities[ACTIONS * step + actions[step]];

  // 1. Collect: trade the sampled actions on the account of a backtest.
  const act = actOnAccount(training);

  // 2. Generalised advantage estimation, once a round.
  function estimateAdvantages(rollout: Rollout): void {
    const { advantages, returns, oldProbabilities } = rollout.trajectory;
    for (let step = rolloutSteps - 1, advantage = 0; step >= 0; step--) {
      const error = rollout.rewards[step] + gamma * valueAt(rollout, step + 1) - valueAt(rollout, step);
      advantage = error + gamma * gaeLambda * advantage;
      advantages[step] = advantage - marketBaseline(market, reward, rollout, step);
      returns[step] = advantage + valueAt(rollout, step);
      oldProbabilities[step] = probabilityAt(rollout, step);

      totals[ERRORS] += advantage;
      totals[ERROR_SQUARES] += advantage ** 2;
      totals[RETURNS] += returns[step];
      totals[RETURN_SQUARES] += returns[step] ** 2;
    }
  }

  // 3. One epoch of the clipped loss.
  function writeGradients(rollout: Rollout, epoch: number): void {
    if (epoch === 0) estimateAdvantages(rollout);
    const { advantages, returns, oldProbabilities } = rollout.trajectory;
    for (let step = 0; step < rolloutSteps; step++) {
      const ratio = probabilityAt(rollout, step) / oldProbabilities[step];
      const advantage = advantages[step];
      const isClipped = advantage > 0 ? ratio > 1 + clipRange : ratio < 1 - clipRange;
      writePolicyGradient(network, rollout, step, isClipped ? 0 : ratio * advantage, entropy);
      const error = valueAt(rollout, step) - returns[step];
      valueGradients.data[rollout.rowOf(step) * valueGradients.stride] = VALUE_SLOPE * error;

      if (epoch < updateEpochs - 1) continue;
      totals[KL] += ratio - 1 - Math.log(Math.max(ratio, Number.MIN_VALUE));
      totals[CLIPPED] += Number(Math.abs(ratio - 1) > clipRange);
    }
  }

  return { act, writeGradients };
};

// 4. Report.
export const ppoReport: Learning['report'] = (total) => {
  const mean = (slot: number): number => total(slot) / total(STEPS);
  const [ofErrors, ofReturns] = [mean(ERROR_SQUARES) - mean(ERRORS) ** 2, mean(RETURN_SQUARES) - mean(RETURNS) ** 2];
  return {
    approxKl: mean(KL),
    clipFraction: mean(CLIPPED),
    explainedVariance: ofReturns > 0 ? 1 - ofErrors / ofReturns : 0,
  };
};
