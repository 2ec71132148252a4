import { choice, number, whole } from '../contract/setting-fields';
import { inGroup, type ValuesOf } from '../contract/settings';

const shaping = inGroup('shaping');

// prettier-ignore
export const REWARD_SETTINGS = {
  reward: shaping('Reward', choice('profit', 'drawdown', 'sharpe'), 'profit',
    "What the agent learns from: profit, profit less a drawdown penalty, or Moody and Saffell's differential Sharpe ratio. Only PPO and A3C can learn from the last two."),
  drawdownPenalty: shaping('Drawdown penalty', number(0, 100), 0.25,
    "With the drawdown reward, each window's rewards sum to its profit less this times its max drawdown."),
  rewardWindow: shaping('Reward window', whole(2, 1e6), 500,
    'In bars: the window of the drawdown reward, and the length of the moving averages of the sharpe reward.'),
};

export type RewardSettings = ValuesOf<typeof REWARD_SETTINGS>;
