// The table of a basket's members, for the window and the command line.
import { proposalCount } from '../contract/baskets';
import type { BasketMember } from '../contract/datasets';
import { COST_NAMES } from '../contract/results';
import { COMMON_SETTINGS } from '../contract/settings';
import { barLabel } from '../contract/trading-dates';
import { grouped } from './format';

export interface MemberColumn<Member> {
  label: string;
  isFigure?: boolean;
  /** What it sorts by; undefined for an empty cell. */
  value(member: Member): string | number | undefined;
  text(member: Member): string;
}

type Terms = Pick<BasketMember, 'name' | 'class' | 'instrument'>;

const plain = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 6 });

function words<Member>(label: string, value: (member: Member) => string | undefined): MemberColumn<Member> {
  return { label, value, text: (member) => value(member) ?? '' };
}

function figures<Member>(
  label: string,
  value: (member: Member) => number | undefined,
  format = plain,
): MemberColumn<Member> {
  return { label, isFigure: true, value, text: (member) => [value(member) ?? []].flat().map(format).join() };
}

const costColumns = COST_NAMES.map((cost): MemberColumn<Terms> => {
  const column = figures(COMMON_SETTINGS[`costs.${cost}`].label, ({ instrument }: Terms) => instrument.costs[cost]);
  return { ...column, text: (one) => column.text(one) + (one.instrument.assumed?.includes(cost) ? ' (assumed)' : '') };
});

/** A column that is empty for every member is left out. */
export function termColumns<Member extends Terms>(members: Member[], more: MemberColumn<Member>[] = []) {
  const hasMultipliers = members.some(({ instrument }) => instrument.multiplier !== 1);
  const columns: MemberColumn<Member>[] = [
    words('Symbol', ({ name }) => name),
    words('Class', (member) => member.class),
    words('Currency', ({ instrument }) => instrument.currency),
    ...more,
    figures('Multiplier', ({ instrument }) => (hasMultipliers ? instrument.multiplier : undefined)),
    figures('Lot', ({ instrument }) => instrument.lot),
    ...costColumns,
    figures('Rolls a year', ({ instrument }) => instrument.rollsPerYear),
  ];
  return columns.filter(({ value }) => members.some((member) => value(member) !== undefined));
}

export const memberColumns = (members: BasketMember[]): MemberColumn<BasketMember>[] =>
  termColumns(members, [
    words('First', (member) => barLabel(member, member.first.time)),
    words('Last', (member) => barLabel(member, member.last.time)),
    figures('Bars', ({ bars }) => bars, grouped),
    figures('To confirm', (member) => proposalCount(member) || undefined),
  ]);
