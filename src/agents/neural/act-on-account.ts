import { Environment } from '../../trading/environment';
import { repetitionPenalty, REWARDS, tradingCost, trainingProfit } from '../reward';
import { reentering } from '../stopped-policy';
import type { Rollout } from './shard';
import { type NeuralTraining, UNCHANGED, UNITS } from './state';

/** Trades each sampled action on the worker's own account, and records its reward and the position that it left: none after a stop. */
export function actOnAccount({ market, reward, settings, rolloutSteps }: NeuralTraining) {
  const environments: Environment[] = [];
  const rewardOf = REWARDS[settings.reward];

  return (rollout: Rollout, step: number, wanted: number): void => {
    const { kept, feeFactor } = rollout;
    const [bar, held] = [rollout.firstBar + step, rollout.heldInto(step)];
    const environment = (environments[rollout.worker] ??= new Environment(market, reward.account));
    if (step === 0) {
      environment.reset(bar, held, kept[UNITS]);
      environment.restoreStops(rollout.stops, 0);
    }
    const order = reentering(environment.account, wanted);
    const profit = trainingProfit(reward, environment.step(order), environment.stepCosts, feeFactor);
    if (step === rolloutSteps - 1) environment.saveStops(rollout.stops, 0);
    const { target } = environment;
    kept[UNITS] = environment.units;
    kept[UNCHANGED] = target === held ? kept[UNCHANGED] + 1 : 0;

    const earned = rewardOf(profit, rollout.rewardMemory, settings);
    const penalty = repetitionPenalty(settings.repetitionPenalty, kept[UNCHANGED], tradingCost(reward, bar, feeFactor));
    rollout.record(step, target, earned - penalty - reward.holdingPenalty * Math.abs(target));
  };
}
