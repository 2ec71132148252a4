import { UserError } from '../../contract/errors';
import { ACTIONS } from '../../nn/spec';
import { neuralAgent } from '../neural/agent';
import { qLearningUpdate } from './update';

export const qLearning = neuralAgent({
  name: 'q-learning',
  label: 'Q-learning',
  selectedBy: { key: 'critic', value: 'actions' },
  presets: {
    'q-learning': {
      summary: 'Q-learning with an LSTM, and whole positions: short, flat or long. It needs a strong edge.',
      settings: {},
    },
  },
  values: ACTIONS,
  update: qLearningUpdate,
  check({ repetitionPenalty }) {
    if (repetitionPenalty > 0) throw new UserError('penalty-needs-state-critic');
  },
});
