import { choice, fraction, number, orNull, whole } from '../../contract/setting-fields';
import { COMMON_SETTINGS, inGroup, type Settings, type ValuesOf } from '../../contract/settings';
import { REWARD_SETTINGS } from '../reward-settings';

const { features, backend, tensorboard, confidence, trainingFee, feeWarmup } = COMMON_SETTINGS;
const [run, network, learning, shaping] = (['run', 'network', 'learning', 'shaping'] as const).map((group) =>
  inGroup(group),
);

// prettier-ignore
export const NEURAL_SETTINGS = {
  features, backend, tensorboard, confidence, trainingFee, feeWarmup,

  schedule: run('Schedule', choice('lockstep', 'async'), 'lockstep',
    'lockstep is synchronous: one update a round from all workers. async lets each worker update on its own, as in the A3C paper, and is not repeatable.'),

  dense: network('Dense units', whole(0, 1024), 0,
    'Width of a tanh layer on the input; 0 leaves it out.'),
  dropout: network('Dropout', fraction(0, 0.95), 0,
    "The fraction of the recurrent layer's inputs dropped in training."),
  cell: network('Recurrent cell', choice('lstm', 'gru'), 'lstm',
    'The kind of recurrent layer. Only the tensorflow back end trains a GRU.'),
  units: network('Recurrent units', whole(0, 1024), 16,
    'Width of each recurrent layer; 0 leaves them out.'),
  layers: network('Recurrent layers', whole(1, 8), 1,
    'How many recurrent layers are stacked.'),
  denseValue: network('Critic units', whole(0, 1024), 0,
    'Width of a tanh layer before the value output; 0 leaves it out.'),
  denseAction: network('Actor units', whole(0, 1024), 0,
    'Width of a tanh layer before the action probabilities; 0 leaves it out.'),
  critic: network('Critic', choice('actions', 'state'), 'actions',
    'Selects the algorithm. actions is Q-learning: it learns the action values of short, flat and long at every bar. state is A3C: it learns one state value, from the sampled action alone.'),

  workers: learning('Workers', whole(1, 640), 10,
    'Copies of the market that are stepped side by side. Every five can use one thread.'),
  rollout: learning('Rollout', whole(2, 2000), 50,
    'Steps of each worker between updates.'),
  gamma: learning('Discount', number(0, 0.9999), 0.99,
    'The discount factor: the weight of a reward one bar later.'),
  entropy: learning('Entropy bonus', number(0, 10), 0.03,
    "Higher values explore more. It is the weight of the policy's entropy in A3C and PPO, and the temperature of the policy in Q-learning."),
  sparsity: learning('Sparsity', number(0, 100), 2.75,
    'A group lasso on the inputs: one is dropped unless the evidence for it is about this many standard errors.'),
  weightDecay: learning('Weight decay', number(0, 10), 0.005,
    'Each update shrinks all weights by this times the learning rate.'),
  averaging: learning('Weight averaging', number(0, 1), 0.3,
    'Checkpoints hold a moving average of the weights over about this fraction of the run so far; 0 turns it off.'),

  ...REWARD_SETTINGS,
  caution: shaping('Holding penalty', number(0, 100), 2,
    "A penalty for each bar in the market, in standard errors of the training range's mean return. It stops the agent from trading a drift that chance could explain."),
  repetitionPenalty: shaping('Repetition penalty', number(0, 1000), 0,
    'Training fees charged at each step, for every full 1,000 steps that the position has not changed. It needs the state critic.'),
  paperFee: shaping("The paper's fee", orNull(number(0, 1e9)), null,
    "If set, rewards follow the A3C paper's accounting: one unit, filled at the close, with this fee per unit and no other cost."),
};

export type NeuralSettings = Settings & ValuesOf<typeof NEURAL_SETTINGS>;
