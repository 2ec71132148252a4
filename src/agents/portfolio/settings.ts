import { whole } from '../../contract/setting-fields';
import { COMMON_SETTINGS, inGroup, type Settings, type ValuesOf } from '../../contract/settings';
import { RRL_SETTINGS } from '../rrl/settings';

const { features, trainingFee } = COMMON_SETTINGS;
const learning = inGroup('learning');

// prettier-ignore
export const PORTFOLIO_SETTINGS = {
  features, trainingFee, flatBelow: RRL_SETTINGS.flatBelow,

  updates: learning('Updates', whole(1, 1_000_000), 400,
    'Steps of gradient ascent. Each is on a random window of the training range, with every member in it.'),
  smoothing: learning('Smoothing', whole(1, 10_000), 3,
    'At each bar the position moves 1 / this of the way to its aim. More is slower, and cheaper to trade.'),
};

export type PortfolioSettings = Settings & ValuesOf<typeof PORTFOLIO_SETTINGS>;
