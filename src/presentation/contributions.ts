// What a basket's members and classes contributed, as the window, the command line and the reports lay it out.
import { type Contribution, type Contributions, totalOf } from '../contract/contributions';
import { fixed, grouped, money, signed } from './format';
import { toneOf } from './metrics';
import type { Cell, Panel } from './panels';

const asPercent = (fraction: number): string => `${fixed(100 * fraction, Math.abs(fraction) < 0.1 ? 2 : 1)}%`;

/** The size of a weight, or with `formatWeight` its side too. */
export const formatSize = (weight: number): string => asPercent(Math.abs(weight));
export const formatWeight = (weight: number): string => signed(Math.round(1e4 * weight) / 1e4, asPercent);

interface Column {
  label: string;
  definition: string;
  format(value: number): string;
}

export const CONTRIBUTION_COLUMNS: Record<keyof Contribution, Column> = {
  netProfit: { label: 'Net profit', definition: 'What it added to the portfolio, after its costs.', format: signed },
  costs: { label: 'Costs', definition: 'Fees, slippage, spread, impact, rolls, carry and funding.', format: money },
  trades: { label: 'Trades', definition: 'Each runs from flat to flat, or to the other side.', format: grouped },
  meanGrossWeight: {
    label: 'Mean size',
    definition:
      'The mean size of its weight, long or short, as a fraction of capital. Closes before its first bar count as 0.',
    format: formatSize,
  },
  meanWeight: { label: 'Mean weight', definition: 'Its mean weight. Above 0 is long.', format: formatWeight },
  latestWeight: {
    label: 'Latest weight',
    definition: 'The weight wanted at the last close of the range.',
    format: formatWeight,
  },
};
export const CONTRIBUTION_FIGURES = Object.keys(CONTRIBUTION_COLUMNS) as (keyof Contribution)[];

function rowOf(name: string, figures: Contribution, isSuspect: boolean): Cell[] {
  const cells = CONTRIBUTION_FIGURES.map((figure): Cell => ({
    text: CONTRIBUTION_COLUMNS[figure].format(figures[figure]),
    tone: figure === 'netProfit' ? toneOf(figures.netProfit, isSuspect) : undefined,
  }));
  return [{ text: name }, ...cells];
}

/** @param ends how many of the best members are listed, and of the worst. The rest share a row, so that it all adds up */
export function contributionPanels(
  { total, classes, members }: Contributions,
  isSuspect: boolean,
  ends = Infinity,
): Panel[] {
  const table = (heading: string, rows: [string, Contribution][]) => ({
    headings: [
      { text: heading },
      ...Object.values(CONTRIBUTION_COLUMNS).map(({ label, definition }) => ({ text: label, help: definition })),
    ],
    words: 1,
    rows: [...rows, ['Portfolio', total] as const].map(([name, figures]) => rowOf(name, figures, isSuspect)),
  });
  const rows = members.map((own): [string, Contribution] => [
    own.class ? `${own.symbol} (${own.class})` : own.symbol,
    own,
  ]);
  const others = rows.length > 2 * ends + 1 ? members.slice(ends, -ends) : [];
  if (others.length > 0) rows.splice(ends, others.length, [`${grouped(others.length)} others`, totalOf(others)]);
  const mark = isSuspect ? ' (suspect)' : '';
  const byClass: Panel = {
    title: `By class${mark}`,
    help: 'What each class added to the portfolio. An edge that comes from one class alone is less sure.',
    wide: true,
    table: table(
      'Class',
      classes.map((own) => [`${own.class} (${grouped(own.members)})`, own]),
    ),
  };
  const byMember: Panel = {
    title: `${others.length > 0 ? 'Best and worst members' : 'By member'}${mark}`,
    help: 'What each member added to the portfolio. To drop the worst after seeing this is to choose with hindsight.',
    wide: true,
    table: table('Member', rows),
  };
  return classes.length > 0 ? [byClass, byMember] : [byMember];
}
