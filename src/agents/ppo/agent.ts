import { neuralAgent } from '../neural/agent';
import { flatten } from './flatten';
import { PPO_SETTINGS, type PpoSettings } from './settings';
import { ppoReport, ppoUpdate } from './update';

export const ppo = neuralAgent<PpoSettings>({
  name: 'ppo',
  label: 'PPO',
  stepsAccount: true,
  settings: PPO_SETTINGS,
  presets: {
    ppo: {
      summary:
        'Proximal policy optimisation with an LSTM. It learns on the account of a backtest, so it sees stops, lots and drawdowns.',
      settings: { features: 'scaled', gamma: 0.98, entropy: 0.02, feeWarmup: 0.3, learningRate: 0.0015, sparsity: 2 },
    },
  },
  values: 1,
  update: ppoUpdate,
  report: ppoReport,
  flatten,
  epochs: ({ updateEpochs }) => updateEpochs,
});
