// A result's costs, candidate and position, each in a line.
import { formatHours } from '../contract/hours';
import type { Basis } from '../contract/made-on';
import type { ModelInfo } from '../contract/models';
import {
  type AccountConfig,
  COST_NAMES,
  type CostName,
  costRange,
  differsByMember,
  eachAccount,
  guessedCosts,
  type PortfolioConfig,
  unstatedCarry,
  USUAL_LEVERAGE_LIMIT,
} from '../contract/results';
import type { Candidate } from '../contract/studies';
import { SECOND } from '../contract/time';
import { counted, exact, grouped, rounded, signed, significant, timeSpan } from './format';
import { describeStops } from './stops';

function describeSpread({ quotes, costs: { spread }, assumed }: AccountConfig): string | false {
  if (quotes?.columns.length) return `each bar's spread${spread ? ` (at least ${exact(spread)})` : ''}`;
  return spread ? `spread ${exact(spread)}` : assumed.includes('spread') && 'no spread (assumed)';
}

const amount = (value: number): string => rounded(value, 9);

function describeCosts(config: AccountConfig) {
  const { costs } = config;
  const mark = (cost: CostName): string =>
    [...guessedCosts(config), ...unstatedCarry(config)].includes(cost) ? ' (assumed)' : '';
  const percent = (cost: CostName): string => `${amount(100 * (costs[cost] ?? 0))}%${mark(cost)}`;
  return [
    `fee ${percent('rate')}${costs.perUnit ? ` + ${amount(costs.perUnit)} a unit${mark('perUnit')}` : ''}`,
    `slippage ${percent('slippage')}`,
    describeSpread(config),
    costs.impact && `impact ${amount(costs.impact)}`,
    costs.carryLong || costs.carryShort
      ? `carry ${percent('carryLong')} long and ${percent('carryShort')} short a year`
      : unstatedCarry(config).length > 0 && 'no carry (assumed)',
    config.funding && 'funding as paid',
  ];
}

const between = (low: string, high: string): string => (low === high ? low : `${low} to ${high}`);

/** Each cost from the lowest member's to the highest's. */
function describeMembersCosts(config: AccountConfig) {
  const members = eachAccount(config);
  /** " for 3 of 81", or nothing if it is all of them; false if it is none. */
  const share = (holds: (own: AccountConfig) => unknown): string | false => {
    const count = members.filter(holds).length;
    return count > 0 && (count < members.length ? ` for ${grouped(count)} of ${grouped(members.length)}` : '');
  };
  const where = (holds: (own: AccountConfig) => unknown, text: string, end = ''): string | false => {
    const some = share(holds);
    return some !== false && text + some + end;
  };
  const span = (cost: CostName, format = (value: number) => `${significant(100 * value, 3)}%`): string => {
    const [low, high] = costRange(config, cost).map(format);
    return between(low, high) + (where((own) => guessedCosts(own).includes(cost), ' (assumed', ')') || '');
  };
  const isPaid = (cost: CostName): boolean => costRange(config, cost).some(Boolean);
  const rolls = members.flatMap(({ rollsPerYear }) => rollsPerYear || []);
  const [fewest, most] = [Math.min(...rolls), Math.max(...rolls)].map(amount);
  const isOwn = COST_NAMES.some((cost) => differsByMember(config, cost));
  return [
    `${isOwn ? "each member's own fee" : 'fee'} ${span('rate')}${isPaid('perUnit') ? ` + ${span('perUnit', amount)} a unit` : ''}`,
    `slippage ${span('slippage')}`,
    where(({ quotes }) => quotes?.columns.length, "each bar's spread"),
    isPaid('spread')
      ? `spread ${span('spread', exact)}`
      : where(({ assumed }) => assumed.includes('spread'), 'no spread (assumed', ')'),
    isPaid('impact') && `impact ${span('impact', amount)}`,
    where(({ rollsPerYear }) => rollsPerYear, `${between(fewest, most)} ${most === '1' ? 'roll' : 'rolls'} a year`),
    (isPaid('carryLong') || isPaid('carryShort')) &&
      `carry ${span('carryLong')} long and ${span('carryShort')} short a year`,
    where(
      (own) => !own.rollsPerYear && !own.costs.carryLong && !own.costs.carryShort && unstatedCarry(own).length,
      'no carry (assumed',
      ')',
    ),
    where(({ funding }) => funding, 'funding as paid'),
    where(({ lot }) => lot, 'whole lots'),
  ];
}

const ALLOCATION_PHRASES: Record<PortfolioConfig['allocation'], string> = {
  'equal-risk': 'allocated by equal risk',
  correlation: 'allocated by risk and correlation',
  'equal-weight': 'allocated by equal weight',
  none: 'positions taken as weights',
};

export function describeAccount(config: AccountConfig): string {
  const { fill, capital, quantity, multiplier, longOnly, portfolio } = config;
  // A portfolio of quiet markets often reaches the limit that comes with a target.
  const maxLeverage = config.maxLeverage ?? (portfolio && config.volTarget && USUAL_LEVERAGE_LIMIT);
  return [
    ...(portfolio ? describeMembersCosts(config) : describeCosts(config)),
    fill === 'close'
      ? 'filled at the close (optimistic)'
      : `filled at the next ${portfolio?.fillsAtNextClose ? 'close' : 'open'}`,
    `capital ${amount(capital)} ${config.currency}`.trim(),
    quantity !== null && `quantity ${amount(quantity)}`,
    portfolio && ALLOCATION_PHRASES[portfolio.allocation],
    config.volTarget && portfolio?.allocation !== 'none' && `volatility target ${amount(100 * config.volTarget)}%`,
    maxLeverage && `leverage at most ${amount(maxLeverage)}`,
    portfolio?.maxWeight && `at most ${amount(100 * portfolio.maxWeight)}% in one member`,
    portfolio?.marketNeutral && 'market neutral',
    config.compound && 'compounded',
    config.lot && `whole lots of ${amount(config.lot)}`,
    ...describeStops(config),
    !portfolio && multiplier !== 1 && `multiplier ${amount(multiplier)}`,
    longOnly && 'long only',
  ]
    .filter(Boolean)
    .join(', ');
}

/** A portfolio's account with only one member's costs, if one is named. */
export function accountShown(config: AccountConfig, member?: number): AccountConfig {
  const { portfolio } = config;
  return portfolio && member !== undefined
    ? { ...config, portfolio: { ...portfolio, members: [portfolio.members[member]] } }
    : config;
}

/** What stands for the value of a cost's setting where each member has its own. Undefined for any other setting. */
export function describeOwnCosts(config: AccountConfig, key: string): string | undefined {
  const cost = COST_NAMES.find((name) => key === `costs.${name}`);
  if (!cost || !differsByMember(config, cost)) return undefined;
  const [low, high] = costRange(config, cost).map((value) => significant(value, 2));
  return between(low, high);
}

const BENCHMARKS = {
  instrument: { label: 'Buy and hold', short: 'B&H', holds: 'one long position', terms: 'the same costs and sizing' },
  basket: {
    label: 'Equal weight',
    short: 'EW',
    holds: 'the capital shared equally among the members, all long',
    terms: 'the same costs',
  },
};

/** What the figures named `buyAndHold` are of. */
export const benchmarkOf = ({ portfolio }: Pick<AccountConfig, 'portfolio'>) =>
  BENCHMARKS[portfolio ? 'basket' : 'instrument'];

/** The line that goes with every result. */
export const costsAndSizing = (config: AccountConfig): string => `Costs and sizing: ${describeAccount(config)}.`;

export const describePaperCosts = ({ paper, ours }: Record<'paper' | 'ours', AccountConfig>): string =>
  `The paper's costs and sizing: one unit, filled at the close (optimistic), ${paper.costs.perUnit} a fill and no other cost.\nOurs: ${describeAccount(ours)}.`;

/** Which bars a result rests on, so that two results can be told apart. */
export function describeBars({ dataset, madeOn: { instrument, joins = [], adjustments } }: Basis): string {
  const { zone, hours, flatByClose } = instrument;
  const applied = adjustments.filter(({ confirmed }) => confirmed).length;
  const parts = [
    `"${dataset.name}", version ${dataset.hash.slice(0, 12)}`,
    hours && `traded ${formatHours(hours)} in ${zone}`,
    flatByClose && 'flat by the close',
    applied > 0 && `adjusted for ${counted(applied, 'split or roll', 'splits or rolls')}`,
    ...joins.map(({ name, hash }) => `joined to "${name}", version ${hash.slice(0, 12)}`),
  ];
  return `Bars: ${parts.filter(Boolean).join(', ')}.`;
}

export const describeCandidate = ({ varied }: Candidate): string =>
  Object.entries(varied)
    .map(([key, value]) => `${key}=${value}`)
    .join(' ');

/** "That bar closed 3 days ago." */
export function describeAge(seconds: number): string {
  if (seconds < 0) return 'That bar may not have closed yet, so the position may still change.';
  return `That bar closed ${timeSpan(seconds * SECOND)} ago.`;
}

export const describeRefit = ({ refit, accounting }: Pick<ModelInfo, 'refit' | 'accounting'>): string | undefined =>
  refit &&
  `The model was fitted to the validation range too. Before that, it made ${signed(refit.validationProfit)} ${accounting.currency} there. Only the test range is a result.`;
