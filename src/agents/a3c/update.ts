// Advantage actor-critic, as in Ponomarev, Oseledets and Cichocki (2019). It learns from the sampled action alone.
//
//   return     R = r + gamma * r' + ... + gamma^n * V(the state after the rollout)
//   advantage  A = R - V(state)
//   loss         = 0.25 * A^2 - A * log p(action) - entropy * H(p)      summed over the rollout
import { actOnAccount } from '../neural/act-on-account';
import { writePolicyGradient } from '../neural/policy-gradient';
import { type UpdateRule, VALUE_SLOPE } from '../neural/shard';

export const a3cUpdate: UpdateRule = (training, network) => {
  const { settings, rolloutSteps } = training;
  const { values, valueGradients } = network;

  return {
    // 1. Collect: trade the sampled action, and take the account's profit as the reward.
    act: actOnAccount(training),

    writeGradients(rollout) {
      const { rewards } = rollout;
      let discounted = values.data[rollout.rowOf(rolloutSteps) * values.stride];
      for (let step = rolloutSteps - 1; step >= 0; step--) {
        const row = rollout.rowOf(step);

        // 2. The n-step return and the advantage.
        discounted = rewards[step] + settings.gamma * discounted;
        const advantage = discounted - values.data[row * values.stride];

        // 3. Value loss.
        valueGradients.data[row * valueGradients.stride] = -VALUE_SLOPE * advantage;

        // 4. Policy gradient and entropy bonus.
        writePolicyGradient(network, rollout, step, advantage, settings.entropy);
      }
    },
  };
};
