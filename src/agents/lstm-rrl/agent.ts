import type { Agent } from '../agent';
import { traderModel } from '../linear/model';
import type { TraderDesign } from '../linear/policy';
import { SIZING_INPUT } from '../linear/rewards';
import type { NeuralSettings } from '../neural/settings';
import { qLearning } from '../q-learning/agent';
import { solver } from './update';

export const lstmRrl: Agent<NeuralSettings, TraderDesign> = {
  ...qLearning,
  name: 'lstm-rrl',
  label: 'LSTM-RRL',
  selectedBy: undefined,
  presets: {
    default: {
      summary:
        'An LSTM and a sparse linear path forecast each bar, and a recurrent trader turns that into a fractional position, after costs. Start here.',
      settings: { features: 'scaled' },
    },
  },
  needs: [SIZING_INPUT],
  solver,
  model: traderModel,
};
