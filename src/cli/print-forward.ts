import type { ForwardTest } from '../contract/forward';
import { formatPrice, grouped, percent, signed, significant } from '../presentation/format';
import {
  describeBarAge,
  describeFeed,
  describeNow,
  describeRefits,
  describeSource,
  FORWARD_STATES,
  STANDINGS,
} from '../presentation/forward';
import { describePosition } from '../presentation/positions';
import { costsAndSizing } from '../presentation/results';
import { formatBar, formatBarTime } from '../presentation/times';
import type { Printers } from './printers';
import { paragraphs, table, unreadableLines } from './table';

function positionLines(test: ForwardTest): string[][] {
  const { now, dateShift } = test;
  if (!now) return [['Position', describeNow(test)]];
  const [{ symbol, stop, target }] = now.holdings;
  const changed = now.changed === now.since ? '' : `, last resized ${formatBar(now.changed, dateShift)}`;
  const levels = symbol === undefined ? Object.entries({ Stop: stop, Target: target }) : [];
  return [
    ['Position', describeNow(test)],
    ['Since', formatBar(now.since, dateShift) + changed],
    ['Decided', `${formatBarTime(now.decidedAt.replace(/\.\d+/, ''))} UTC${now.late ? ', late' : ''}`],
    ...levels.flatMap(([label, level]) => (level === undefined ? [] : [[label, formatPrice(level)]])),
  ];
}

function membersTable({ now }: ForwardTest): string | false {
  const held = now?.holdings.filter(({ symbol, weight }) => symbol !== undefined && weight !== 0) ?? [];
  const rows = held
    .sort((a, b) => Math.abs(b.weight ?? 0) - Math.abs(a.weight ?? 0))
    .map(({ symbol = '', weight = 0, units }) => [symbol, describePosition(weight, weight), significant(units, 6)]);
  return rows.length > 0 && table([['Member', 'Wanted', 'Units held'], ...rows], 2);
}

function describe(test: ForwardTest): string {
  const { name, dataset, currency } = test;
  const amount = (profit: number): string => `${signed(profit)} ${currency}`;
  return paragraphs(
    `The forward test "${name}" follows the ${describeSource(test)} on ${dataset.name}${dataset.simulated ? ' (a simulated market)' : ''}, fed by ${describeFeed(test.feed)}.`,
    table(
      [
        ['State', FORWARD_STATES[test.state]],
        ['Last bar', `${formatBar(test.barTime, test.dateShift)}, closed ${describeBarAge(test)}`],
        ...positionLines(test),
        ['Bars', `${grouped(test.bars)}, of which ${grouped(test.lateBars)} late`],
        ['Net profit', amount(test.netProfit)],
        ['  on time', amount(test.onTimeProfit)],
        ['  late', amount(test.lateProfit)],
        ['Trades', grouped(test.trades)],
        ['Max drawdown', percent(test.maxDrawdown)],
        ['Refits', describeRefits(test)],
        ['Webhook', test.hasWebhook ? 'set' : 'none'],
      ],
      2,
    ),
    membersTable(test),
    test.summary,
    ...test.alerts,
    ...test.warnings,
  );
}

export const forwardPrinters: Printers = {
  startForward: (test) =>
    paragraphs(
      describe(test),
      'The app follows it while it is open. Otherwise use "forward run", or "forward step" from a scheduler.',
    ),
  showForward: (test) => paragraphs(describe(test), costsAndSizing(test.accounting)),
  editForward: describe,
  resumeForward: describe,
  stopForward: ({ name }) => `Stopped "${name}". Its journal is kept.`,
  deleteForward: ({ deleted }) => `Deleted the forward test "${deleted}".`,

  listForward({ tests, unreadable }) {
    const rows = tests.map((test) => [
      ...[test.name, test.dataset.name, FORWARD_STATES[test.state], describeNow(test), describeBarAge(test)],
      ...[test.standing ? STANDINGS[test.standing] : '', grouped(test.bars), grouped(test.lateBars)],
      ...[signed(test.onTimeProfit), signed(test.lateProfit), test.currency],
    ]);
    const headings = [
      'Name',
      'Dataset',
      'State',
      'Position',
      'Last bar',
      'Range',
      'Bars',
      'Late',
      'On-time profit',
      'Late profit',
      '',
    ];
    return paragraphs(
      rows.length > 0 ? table([headings, ...rows], 6) : 'There are no forward tests. Begin one with "forward start".',
      unreadableLines(unreadable),
    );
  },
};
