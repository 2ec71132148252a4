import { z } from 'zod';
import { UserError } from './errors';
import { choice, type Field, list, number, onOff, orNull, whole } from './setting-fields';

export const SETTING_GROUPS = {
  run: 'Run',
  account: 'Account',
  costs: 'Costs',
  network: 'A3C network',
  a3c: 'A3C learning',
} as const;
export type SettingGroup = keyof typeof SETTING_GROUPS;

export type Setting<Value> = Field<Value> & { group: SettingGroup; label: string; default: Value; help: string };

const inGroup =
  (group: SettingGroup) =>
  <Value>(label: string, field: Field<Value>, fallback: NoInfer<Value>, help: string): Setting<Value> => ({
    ...field,
    group,
    label,
    default: fallback,
    help,
  });
const [run, account, costs, network, a3c] = (['run', 'account', 'costs', 'network', 'a3c'] as const).map(inGroup);

function isSplit(items: string[]): boolean {
  if (items.length === 2) return items.every((item) => /^\d{4}-\d\d-\d\d/.test(item));
  const shares = items.map((item) => (item === '' ? NaN : Number(item)));
  const total = shares.reduce((sum, share) => sum + share, 0);
  return shares.length === 3 && shares.every((share) => share >= 0) && Math.abs(total - 1) < 1e-6;
}

/** Every setting, declared once. The form, `--set`, validation and the reference page all read this. */
// prettier-ignore
export const SETTINGS = {
  split: run('Split', list('three shares that sum to 1 (0.6,0.2,0.2) or two dates (2024-07-01,2024-10-01)', isSplit), '0.6,0.2,0.2',
    'Train, validation and test in time order: shares of the bars, or the dates where validation and test begin.'),
  features: run('Features', list('a list of ohlcv, columns and column names', (items) => items.length > 0 && !items.includes('')), 'ohlcv',
    'What the agent sees: ohlcv is the built-in set, columns is every extra column, and any other name is one column.'),
  steps: run('Steps', whole(1, 1e12), 4_000_000,
    'Bars stepped in all, over all workers.'),
  seed: run('Seed', whole(0, 2 ** 32 - 1), 1,
    'Feeds every source of chance. One seed gives one result at any number of threads.'),
  threads: run('Threads', orNull(whole(1, 256)), null,
    'The most threads to use. Empty takes as many as the machine has and the run can fill.'),

  fill: account('Fill', choice('next-open', 'close'), 'next-open',
    'Where a decision is filled: at the next open, or at the close that it has just seen, which is optimistic.'),
  capital: account('Capital', number(1e-9, 1e15), 100_000,
    'Starting equity. Unless a quantity is set, a full position is worth this much when it is opened.'),
  quantity: account('Quantity', orNull(number(1e-9, 1e15)), null,
    'Units in a full position, as for futures. Empty sizes by capital.'),
  multiplier: account('Multiplier', number(1e-9, 1e9), 1,
    'A unit is worth its price times this.'),
  longOnly: account('Long only', onOff, false,
    'Stay flat wherever a short position is wanted.'),

  'costs.perUnit': costs('Fee per unit', number(-1e9, 1e9), 0,
    'Money paid for each unit traded. A flip trades both legs.'),
  'costs.rate': costs('Fee rate', number(-0.01, 0.1), 0.0005,
    'The share of traded value paid on each fill: 0.001 is 0.1%. A rebate is negative.'),
  'costs.slippage': costs('Slippage', number(0, 0.1), 0.0001,
    'Moves each fill price against you by this share.'),
  'costs.carryLong': costs('Long carry', number(-10, 10), 0,
    "The share of a long position's value paid a year: funding or interest."),
  'costs.carryShort': costs('Short carry', number(-10, 10), 0,
    "The share of a short position's value paid a year: borrowing or funding."),

  depth: network('Depth', whole(1, 256), 1,
    'How many of the latest bars, each with its position, make one input.'),
  dense: network('Dense units', whole(0, 1024), 0,
    'Width of a tanh layer on the input; 0 leaves it out.'),
  dropout: network('Dropout', number(0, 0.95), 0,
    "The share of the recurrent layer's inputs dropped in training."),
  lstm: network('Recurrent units', whole(0, 1024), 64,
    'Width of the recurrent layer; 0 leaves it out.'),
  denseValue: network('Critic units', whole(0, 1024), 0,
    'Width of a tanh layer before the value; 0 leaves it out.'),
  denseAction: network('Actor units', whole(0, 1024), 0,
    'Width of a tanh layer before the action probabilities; 0 leaves it out.'),

  workers: a3c('Workers', whole(1, 640), 10,
    'Copies of the market stepped side by side. Every five can fill one thread.'),
  rollout: a3c('Rollout', whole(2, 2000), 200,
    'Steps of each worker between updates.'),
  learningRate: a3c('Step size', number(1e-8, 1000), 0.001,
    "RMSProp's step size."),
  gamma: a3c('Discount', number(0, 0.9999), 0.9,
    'What a reward one bar later is worth now.'),
  entropy: a3c('Entropy bonus', number(0, 10), 0.03,
    'Reward for keeping options open; more explores more.'),
  feeWarmup: a3c('Fee warm-up', number(0, 1), 0.5,
    'The share of the run over which costs in the reward rise from nothing, so that the agent finds an edge before it learns to sit still.'),
  trainingFee: a3c('Training fee', number(0, 1000), 1,
    'Multiplies fees and slippage in the reward. Reported money always uses the real ones.'),
};

export type SettingKey = keyof typeof SETTINGS;
export type Settings = { [Key in SettingKey]: (typeof SETTINGS)[Key]['default'] };
export const SETTING_KEYS = Object.keys(SETTINGS) as SettingKey[];

/** Settings as a user gives them, by dotted key and not yet checked. */
export const givenSettings = z.record(z.string(), z.unknown()).default({});

export const settingSource = z.enum(['given', 'model', 'preset', 'instrument', 'default']);
export type SettingSource = z.infer<typeof settingSource>;

export function checkSettings(given: Record<string, unknown>): Partial<Settings> {
  const checked = Object.entries(given).map(([key, value]) => {
    if (!Object.hasOwn(SETTINGS, key)) {
      throw new UserError(`There is no setting "${key}". The settings are: ${SETTING_KEYS.join(', ')}.`);
    }
    const { schema, expects } = SETTINGS[key as SettingKey];
    const parsed = schema.safeParse(value);
    if (!parsed.success) throw new UserError(`The setting ${key} must be ${expects}, not ${JSON.stringify(value)}.`);
    return [key, parsed.data];
  });
  return Object.fromEntries(checked);
}
