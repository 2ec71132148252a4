import { number, whole } from '../../contract/setting-fields';
import { inGroup, type ValuesOf } from '../../contract/settings';
import { NEURAL_SETTINGS, type NeuralSettings } from '../neural/settings';

/** Dropout and free-running workers would each change the probability ratio with no update. The rest are A3C's. */
const UNUSED = ['dropout', 'schedule', 'critic', 'repetitionPenalty', 'paperFee'];
const learning = inGroup('learning');

// prettier-ignore
const OWN = {
  updateEpochs: learning('Update epochs', whole(1, 64), 3,
    'How many updates PPO makes from each rollout.'),
  clipRange: learning('Clip range', number(0.001, 10), 0.2,
    "PPO stops pushing an action once its probability has changed by this fraction since the rollout."),
  gaeLambda: learning('GAE lambda', number(0, 1), 0.1,
    'How far advantages trust real rewards over the critic: 0 takes one reward, and 1 takes all to the end of the rollout.'),
};

export const PPO_SETTINGS = {
  ...Object.fromEntries(Object.entries(NEURAL_SETTINGS).filter(([key]) => !UNUSED.includes(key))),
  ...OWN,
};

export type PpoSettings = NeuralSettings & ValuesOf<typeof OWN>;
