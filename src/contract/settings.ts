// The settings that belong to no one agent. Each agent declares its own in its folder, in the same way.
import { z } from 'zod';
import { readNumber } from './entries/numbers';
import { readDate } from './entries/times';
import { ALLOCATIONS } from './results';
import {
  choice,
  type Control,
  type Field,
  fraction,
  isNumber,
  list,
  number,
  onOff,
  orNull,
  whole,
} from './setting-fields';
import { distanceField } from './stops';

export const SETTING_GROUPS = {
  run: 'Run',
  account: 'Account',
  costs: 'Costs',
  network: 'Network',
  learning: 'Learning',
  shaping: 'Reward shaping',
  study: 'Study',
  verdict: 'Verdict',
} as const;
export type SettingGroup = keyof typeof SETTING_GROUPS;

/** A setting as plain data: enough for a form, `--set` and the reference page. */
export type SettingInfo<Value = unknown> = Control & {
  group: SettingGroup;
  label: string;
  default: Value;
  help: string;
  /** `some-agents` are those that list it among their settings. */
  readBy: 'every-agent' | 'some-agents' | 'studies';
};
export type Setting<Value = unknown> = SettingInfo<Value> & Field<Value>;

/** The values of a table of settings, by key. */
export type ValuesOf<Table extends Record<string, Setting>> = { [Key in keyof Table]: Table[Key]['default'] };

/** Declares settings of one group. */
export const inGroup =
  (group: SettingGroup, readBy: Setting['readBy'] = 'some-agents') =>
  <Value>(label: string, field: Field<Value>, fallback: NoInfer<Value>, help: string): Setting<Value> => ({
    ...field,
    group,
    label,
    default: fallback,
    help,
    readBy,
  });

const [run, account, costs, network, learning, verdict] = (
  ['run', 'account', 'costs', 'network', 'learning', 'verdict'] as const
).map((group) => inGroup(group, 'every-agent'));
const study = inGroup('study', 'studies');

function isSplit(items: string[]): boolean {
  if (items.length === 2) return items.every((item) => /^\d{4}-\d\d-\d\d/.test(item));
  if (items.length !== 3 || !items.every((item) => isNumber(item) && Number(item) >= 0)) return false;
  const total = items.reduce((sum, item) => sum + Number(item), 0);
  // Counts must pass 100, or 60,20,20 meant as percentages would be read as a hundred bars.
  return Math.abs(total - 1) < 1e-6 || (total > 100 && items.every((item) => Number.isInteger(Number(item))));
}

/** Eight digits are a count of bars here. */
const spellDate = (item: string): string => (isNumber(item) ? item : readDate(item));

const split = list(
  'three fractions that sum to 1 (0.6,0.2,0.2), two dates (2024-07-01,2024-10-01) or three counts of bars',
  isSplit,
  (item) => (item.endsWith('%') ? String(readNumber(item, { fraction: true }) ?? item) : spellDate(item)),
);
const date = list(
  'a date, such as 2015-01-01',
  (items) => items.length === 0 || (items.length === 1 && /^\d{4}-\d\d-\d\d/.test(items[0])),
  readDate,
);
const features = list(
  'a list of scaled, ohlcv, orderflow, columns, column names and formulas',
  (items) => items.length > 0 && !items.includes(''),
);

// prettier-ignore
export const COMMON_SETTINGS = {
  split: run('Split', split, '0.6,0.2,0.2',
    'The training, validation and test ranges, in time order: fractions of the bars, the dates where validation and test begin, or counts of the last bars.'),
  features: inGroup('run')('Features', features, 'ohlcv',
    'The inputs of the agent. scaled is the built-in set in units of volatility, ohlcv is the plain one, orderflow is the set of the A3C paper, and columns is every extra column. Any other item is a ready-made set such as ta-trend, one column, one built-in feature or a formula, such as rsi(close, 14).'),
  steps: run('Steps', whole(1, 1e12), 8_000_000,
    'The length of training, in bars stepped by all workers or starts together. If it is not set, a network stops after 100 passes of a short range, and an agent that has epochs goes by them.'),
  seed: run('Seed', whole(0, 2 ** 32 - 1), 1,
    'The random seed. One seed gives one result, at any number of threads.'),
  threads: run('Threads', orNull(whole(1, 256)), null,
    'The most threads to use. Empty takes as many as the machine has and the run can use.'),
  backend: inGroup('run')('Back end', choice('simd', 'tensorflow'), 'simd',
    'simd runs WebAssembly kernels. tensorflow is far slower; use it to check them, or to train a GRU.'),
  tensorboard: inGroup('run')('TensorBoard log', onOff, false,
    "Also write the learning curves to the workspace's tensorboard folder. It needs TensorFlow's native library."),

  fill: account('Fill', choice('next-open', 'close'), 'next-open',
    'The price at which an order fills: the next open, or the close that the agent has just seen, which is optimistic.'),
  capital: account('Capital', number(1e-9, 1e15), 100_000,
    "Starting equity, in the instrument's currency. Unless a quantity is set, it is also the value of a full position. The default is larger in small units: 10,000,000 for JPY."),
  quantity: account('Quantity', orNull(number(1e-9, 1e15)), null,
    'Units or contracts in a full position. Empty sizes positions by capital.'),
  volTarget: account('Volatility target', orNull(fraction(0.001, 2)), null,
    'Sizes a full position so that its annual volatility is this fraction of capital: 0.15 is 15%. Empty does not.'),
  maxLeverage: account('Max leverage', orNull(number(0.01, 1000)), null,
    'The most that a position may be worth when it is filled, as a multiple of equity. Empty is no limit, or 10 with a volatility target.'),
  compound: account('Compound', onOff, false,
    'Size positions by equity, not by the starting capital, and measure returns on equity.'),
  stopLoss: account('Stop loss', distanceField(1), null,
    'Closes a trade this far against its entry: a fraction of the price, such as 0.02, or a multiple of the 14-bar ATR, such as 2atr.'),
  takeProfit: account('Take profit', distanceField(10), null,
    'Closes a trade this far in its favour: a fraction such as 0.04, or a multiple of ATR such as 4atr.'),
  trailingStop: account('Trailing stop', distanceField(1), null,
    'Closes a trade this far from its best price since the entry: a fraction such as 0.02, or a multiple of ATR such as 3atr.'),
  multiplier: account('Multiplier', number(1e-9, 1e9), 1,
    'The contract multiplier: one unit is worth its price times this.'),
  longOnly: account('Long only', onOff, false,
    'Stay flat in place of going short.'),
  allocation: account('Allocation', choice(...ALLOCATIONS), 'equal-risk',
    "How a basket's capital is shared. equal-risk sizes each member by its volatility; correlation also cuts members that move together; equal-weight gives each the same money; none takes positions as weights."),
  maxWeight: account('Max weight', orNull(fraction(0.0001, 1000)), null,
    'The most that a basket may put in one member, as a fraction of capital: 0.1 is 10%. Empty is no limit.'),
  marketNeutral: account('Market neutral', onOff, false,
    "Keep a basket's longs and shorts equal in value."),
  confidence: inGroup('account')('Confidence', fraction(0, 1), 0,
    'Outside training, keep the last position unless the most likely action has at least this probability.'),

  'costs.perUnit': costs('Fee per unit', number(-1e9, 1e9), 0,
    'Money paid for each unit traded. A reversal pays for both legs.'),
  'costs.rate': costs('Fee rate', fraction(-0.01, 0.1), 0.0005,
    'The fraction of traded value paid on each fill: 0.001 is 0.1%. A rebate is negative.'),
  'costs.slippage': costs('Slippage', fraction(0, 0.1), 0.0001,
    'Moves each fill price against you by this fraction: 0.0001 is one basis point.'),
  'costs.spread': costs('Spread', number(0, 1e9), 0,
    "The ask less the bid, in price units: 0.0001 is one pip of EURUSD. Where a bar's own spread is wider, that is paid."),
  'costs.impact': costs('Impact', number(0, 100), 0,
    "Moves each fill against you by this × a bar's volatility × √(units / the bar's volume). 0.5 to 1 is usual."),
  'costs.carryLong': costs('Long carry', fraction(-10, 10), 0,
    "The annual cost of a long position, as a fraction of its value: interest or swap. It is paid beside any funding."),
  'costs.carryShort': costs('Short carry', fraction(-10, 10), 0,
    "The annual cost of a short position, as a fraction of its value: borrowing or swap. It is paid beside any funding."),

  depth: network('Lookback', whole(1, 256), 1,
    'The lookback window: how many of the latest bars make one input.'),

  learningRate: learning('Learning rate', number(1e-8, 1000), 0.007,
    'The step size of each update of the weights.'),

  trainingFee: inGroup('shaping')('Training fee', number(0, 1000), 1,
    'Multiplies fees and slippage in the reward. Reported results always use the real costs.'),
  feeWarmup: inGroup('shaping')('Fee warm-up', fraction(0, 1), 0,
    'The fraction of the run over which costs in the reward rise from zero, so that the agent finds an edge before it learns to stay flat.'),

  folds: study('Folds', whole(1, 200), 5,
    'The number of walk-forward test ranges. Each has its own training.'),
  seeds: study('Seeds', whole(1, 63), 5,
    'Runs of each setting in each fold. They form an ensemble, whose median position is judged.'),
  testShare: study('Test fraction', fraction(0.05, 0.9), 0.5,
    'The last fraction of the bars, which the test ranges cover together.'),
  testFrom: study('Test from', date, '',
    'The date on which the test ranges begin, such as 2015-01-01. It takes the place of the test fraction.'),
  validationShare: study('Validation fraction', fraction(0.05, 0.5), 0.25,
    "The fraction of a fold's earlier bars on which it selects its weights and settings."),
  window: study('Window', choice('anchored', 'rolling'), 'anchored',
    'An anchored fold trains from the first bar on. A rolling one has as many bars as the first fold.'),
  gap: study('Gap', orNull(whole(0, 1e7)), null,
    'The embargo: bars left out before validation and before test. Empty takes 100, or 1/200 of the bars if that is less.'),
  samples: study('Random samples', orNull(whole(1, 1000)), null,
    'For a random search, how many combinations of the varied settings to draw. Empty tries the whole grid.'),

  minSharpe: verdict('Minimum Sharpe', number(0.01, 10), 0.5,
    'The lowest annual Sharpe ratio worth trading. The verdict is no-edge only where the data rules it out.'),
  trials: verdict('Trials elsewhere', whole(0, 1e9), 0,
    'How many strategies, settings or instruments you tried outside this workspace. They are added to its own count.'),
};

/** Those that only a basket has a use for. */
export const BASKET_SETTINGS = ['allocation', 'maxWeight', 'marketNeutral'];

export type SettingKey = string;
/** The common settings by their types, and the agents' own among the rest. */
export type Settings = ValuesOf<typeof COMMON_SETTINGS> & Record<SettingKey, unknown>;

/** Settings as a user gives them, by dotted key and not yet checked. */
export const givenSettings = z.record(z.string(), z.unknown()).default({});

/** Nested settings, by their dotted keys. */
export function dotted(nested: object, prefix = ''): [string, unknown][] {
  return Object.entries(nested).flatMap(([key, value]) =>
    value?.constructor === Object ? dotted(value, `${prefix}${key}.`) : [[prefix + key, value]],
  );
}

export const settingSource = z.enum(['given', 'model', 'preset', 'instrument', 'default']);
export type SettingSource = z.infer<typeof settingSource>;

export const presetName = z.string().max(80);

/** The settings that stand between an agent's output and its position. */
export type PolicySettings = Pick<Settings, 'longOnly' | 'confidence'>;
