// A result's costs, candidate and position, each in a line.
import type { Basis } from '../contract/made-on';
import type { ModelInfo } from '../contract/models';
import { type AccountConfig, type CostName, guessedCosts, unstatedCarry } from '../contract/results';
import type { Candidate } from '../contract/studies';
import { SECOND } from '../contract/time';
import { counted, exact, rounded, signed, significant, timeSpan } from './format';
import { describeStops } from './stops';

function describeSpread({ quotes, costs: { spread }, assumed }: AccountConfig): string | false {
  if (quotes?.columns.length) return `each bar's spread${spread ? ` (at least ${exact(spread)})` : ''}`;
  return spread ? `spread ${exact(spread)}` : assumed.includes('spread') && 'no spread (assumed)';
}

export function describeAccount(config: AccountConfig): string {
  const { fill, capital, quantity, multiplier, longOnly, costs } = config;
  const amount = (value: number): string => rounded(value, 9);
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
    fill === 'close' ? 'filled at the close (optimistic)' : 'filled at the next open',
    `capital ${amount(capital)} ${config.currency}`.trim(),
    quantity !== null && `quantity ${amount(quantity)}`,
    config.volTarget && `volatility target ${amount(100 * config.volTarget)}%`,
    config.maxLeverage && `leverage at most ${amount(config.maxLeverage)}`,
    config.compound && 'compounded',
    config.lot && `whole lots of ${amount(config.lot)}`,
    ...describeStops(config),
    multiplier !== 1 && `multiplier ${amount(multiplier)}`,
    longOnly && 'long only',
  ]
    .filter(Boolean)
    .join(', ');
}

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
    hours && `traded ${hours.open}-${hours.close} in ${zone}`,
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

/** @param weight the fraction of capital that it stands for, under a volatility target */
export function describePosition(position: number, weight?: number): string {
  if (position === 0) return 'Flat';
  const side = position > 0 ? 'Long' : 'Short';
  if (weight !== undefined) return `${side}, ${significant(100 * Math.abs(weight), 3)}% of capital`;
  const size = significant(100 * Math.abs(position), 3);
  return Math.abs(position) === 1 ? side : `${side}, ${size}% of a full position`;
}

/** A basket's weights in all: "Long 120% and short 45% of capital". */
export function describeHoldings(members: { weight: number }[]): string {
  const [long, short] = [1, -1].map((side) => members.reduce((sum, { weight }) => sum + Math.max(0, side * weight), 0));
  if (long + short === 0) return 'Flat';
  return `Long ${significant(100 * long, 3)}% and short ${significant(100 * short, 3)}% of capital`;
}

/** "That bar closed 3 days ago." */
export function describeAge(seconds: number): string {
  if (seconds < 0) return 'That bar may not have closed yet, so the position may still change.';
  return `That bar closed ${timeSpan(seconds * SECOND)} ago.`;
}

export const describeRefit = ({ refit, accounting }: Pick<ModelInfo, 'refit' | 'accounting'>): string | undefined =>
  refit &&
  `The model was fitted to the validation range too. Before that, it made ${signed(refit.validationProfit)} ${accounting.currency} there. Only the test range is a result.`;
