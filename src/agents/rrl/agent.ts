import type { Agent } from '../agent';
import { exporters } from './export';
import { type RrlDesign, rrlDesign, RrlPolicy } from './policy';
import { plan, RRL_SETTINGS, type RrlSettings } from './settings';
import { PAIR } from './trader';
import { join, prepare } from './update';

export const rrl: Agent<RrlSettings, RrlDesign> = {
  name: 'rrl',
  label: 'RRL',
  settings: RRL_SETTINGS,
  derived: ['steps'],
  presets: {
    rrl: {
      summary:
        'Recurrent reinforcement learning: a linear trader with fractional positions that maximises the Sharpe ratio.',
      settings: {
        learningRate: 0.004,
        feeWarmup: 0.25,
        batch: 1024,
        starts: 4,
        shrinkage: 2,
        flatBelow: 3.2,
        scaleRewards: true,
      },
    },
  },
  can: { study: true, pause: true, trainFurther: true },
  plan,
  training: {
    threadsFor: ({ starts }) => Math.ceil(starts / PAIR),
    // With room for a validation range half as long as the training range.
    arenaBytes: (_settings, { features, trainBars }, threads) => 1.5 * trainBars * (4 * features + 48 + 32 * threads),
    prepare,
    join,
  },
  model: {
    design: rrlDesign,
    fits: ({ depth }, features, weights) => weights === depth * features + 2,
    createPolicy: (design) => new RrlPolicy(design),
    attribution: "The input's term in the weighted sum whose tanh is the position.",
    exporters,
  },
};
