import type { Agent } from '../agent';
import { exporters } from './export';
import { panelBytes } from './panel';
import { type PooledDesign, pooledDesign, PooledPolicy } from './policy';
import { PORTFOLIO_SETTINGS, type PortfolioSettings } from './settings';
import { panelSolver } from './update';

export const portfolio: Agent<PortfolioSettings, PooledDesign> = {
  name: 'portfolio',
  label: 'Pooled RRL',
  settings: PORTFOLIO_SETTINGS,
  presets: {
    portfolio: {
      summary:
        "One linear trader for every member of a basket, which maximises the portfolio's Sharpe ratio after costs. Start here for a basket.",
      settings: {
        features: 'move,momentum4,momentum16,momentum64,momentum128,momentum256,momentum1024,meanMove252,skew256',
        learningRate: 0.01,
        flatBelow: 3.2,
        allocation: 'correlation',
        volTarget: 0.1,
      },
    },
  },
  can: { study: true, pause: false, trainFurther: false },
  training: {
    threadsFor: () => 1,
    arenaBytes: (_settings, { features, trainBars }) => panelBytes(trainBars, features),
  },
  panelSolver,
  model: {
    design: pooledDesign,
    fits: (_design, features, weights) => weights === features + 1,
    createPolicy: (design) => new PooledPolicy(design),
    attribution: "The input's term in the weighted sum, whose tanh the position moves towards.",
    exporters,
  },
};
