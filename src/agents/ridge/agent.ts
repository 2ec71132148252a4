// The plain rival: a ridge regression of the next bar's reward on the inputs, followed by the recurrent trader.
import { UserError } from '../../contract/errors';
import { COMMON_SETTINGS, type Settings } from '../../contract/settings';
import type { Agent } from '../agent';
import { dot, ridgeEvidence } from '../linear/evidence';
import { fitPolicy } from '../linear/fit-policy';
import { traderModel } from '../linear/model';
import { momentsOf } from '../linear/path';
import { pack, type TraderDesign } from '../linear/policy';
import { evenRewards, SIZING_INPUT } from '../linear/rewards';
import { MOST_TERMS, OPEN_GATE, plain } from '../linear/terms';

const { features, trainingFee } = COMMON_SETTINGS;

export const ridge: Agent<Settings, TraderDesign> = {
  name: 'ridge',
  label: 'Ridge',
  settings: { features, trainingFee },
  presets: {
    ridge: {
      summary:
        'A ridge regression on six moving averages of the return. It is quick, and the rival that an agent must beat.',
      settings: { features: 'momentum2,momentum4,momentum16,momentum64,momentum256,momentum1024' },
    },
  },
  can: { study: true, pause: false, trainFurther: false },
  needs: [SIZING_INPUT],
  plan(settings, _sources, { features: inputs }) {
    if (inputs > MOST_TERMS) throw new UserError('too-many-for-ridge', { inputs, most: MOST_TERMS });
    return settings;
  },
  training: { threadsFor: () => 1, arenaBytes: (_settings, { features }) => 4 * features * (features + 1024) },
  async solver(input) {
    const rewards = evenRewards(input);
    const terms = input.names.flatMap((name, i) =>
      name === SIZING_INPUT ? [] : [{ signal: plain(i), gate: OPEN_GATE }],
    );
    return (rows) => {
      const real = rewards.reward.subarray(rows.start, rows.end);
      const noise = Math.sqrt(dot(real, real) / real.length) || 1;
      const { gram, scores, means } = momentsOf(terms, input.features, rewards.reward, rows);
      const { logFactor, weights } = ridgeEvidence({ gram, scores: scores.map((score) => score / noise) });
      // Beforehand, an edge is as likely as none.
      const effect = [...weights].map((weight) => (noise * weight) / (1 + Math.exp(-logFactor)));
      return pack('ridge', fitPolicy(input, rewards, { terms, means, effects: [effect] }, rows));
    };
  },
  model: traderModel,
};
