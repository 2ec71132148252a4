import { UserError } from '../../contract/errors';
import { choice, isNumber, itemsOf, list, number, onOff, orNull, whole } from '../../contract/setting-fields';
import { COMMON_SETTINGS, inGroup, type Settings, type SettingSource, type ValuesOf } from '../../contract/settings';
import type { DataSize } from '../agent';

const { features, tensorboard, trainingFee, feeWarmup } = COMMON_SETTINGS;
const learning = inGroup('learning');
const numbers = list('a list of numbers', (items) => items.every(isNumber));

// prettier-ignore
export const RRL_SETTINGS = {
  features, tensorboard, trainingFee, feeWarmup,

  epochs: learning('Epochs', whole(1, 1_000_000), 400,
    'Passes over the training range. If it is not set, a run with a batch makes fewer passes over a long range.'),
  batch: learning('Batch', orNull(whole(16, 1e7)), null,
    'The most bars that make one update; a pass has at least 32 updates. The learning rate then falls to zero over the run. Empty takes the whole training range.'),
  starts: learning('Starts', whole(1, 256), 8,
    'Random restarts, spread over the threads. Validation selects among them.'),
  objective: learning('Objective', choice('sharpe', 'sortino'), 'sharpe',
    "The ratio that training maximises, of each bar's net profit."),
  shrinkage: learning('Shrinkage', number(0, 100), 0,
    'The t-statistic that an input must reach to get a weight beside the strongest one. It needs a batch. 0 lets every input in.'),
  flatBelow: learning('Flat below', number(0, 100), 0,
    'The trader stays flat unless its profit over training and validation together reaches this t-statistic. 0 always trades.'),
  scaleRewards: inGroup('shaping')('Scale rewards', onOff, false,
    'Divide each reward by the recent volatility, so that a few wild days do not decide what is learned.'),
  initialTheta: learning('Initial weights', numbers, '',
    'A bias, a weight for each input, and the weight of the last position. Empty draws them from the seed.'),
};

export type RrlSettings = Settings & ValuesOf<typeof RRL_SETTINGS>;

/** The `initialTheta` setting, or null if it is empty. */
export function givenTheta({ initialTheta }: { initialTheta: string }, size: number): number[] | null {
  const theta = itemsOf(initialTheta).map(Number);
  if (theta.length === 0 || theta.length === size) return theta.length > 0 ? theta : null;
  throw new UserError('initial-weights-count', { given: theta.length, needed: size });
}

/** Makes `steps` and `epochs` agree. Epochs lead, unless steps were given. */
export function inWholeEpochs<Own extends Settings & { epochs: number }>(
  settings: Own,
  sources: Record<string, SettingSource>,
  stepsPerEpoch: number,
): Own {
  const epochs = sources.steps === 'given' ? Math.ceil(settings.steps / stepsPerEpoch) : settings.epochs;
  const { schema, expects } = RRL_SETTINGS.epochs;
  if (!schema.safeParse(epochs).success) throw new UserError('too-many-epochs', { epochs, expects });
  return { ...settings, epochs, steps: epochs * stepsPerEpoch };
}

/** All starts together take about this many steps, unless that would be too few passes to settle. */
const [USUAL_STEPS, FEWEST_EPOCHS] = [20_000_000, 8];

/** In batches, a long range gives as many updates from fewer passes. */
export function plan(settings: RrlSettings, sources: Record<string, SettingSource>, { trainBars }: DataSize) {
  const stepsPerEpoch = trainBars * settings.starts;
  const enough = Math.max(FEWEST_EPOCHS, Math.ceil(USUAL_STEPS / stepsPerEpoch));
  const isFree = settings.batch !== null && sources.epochs === 'default';
  const epochs = isFree ? Math.min(settings.epochs, enough) : settings.epochs;
  return inWholeEpochs({ ...settings, epochs }, sources, stepsPerEpoch);
}
