// The rows of a dataset that a forward test has yet to decide, as far as they are final.
import type { Dataset } from '../../contract/datasets';
import { message, type Message } from '../../contract/messages';
import { DAY, formatTime, HOUR, MINUTE } from '../../contract/time';
import { barLabel, dateShiftOf } from '../../contract/trading-dates';
import { hasEnded, rowTimeOf } from '../../market/basket';
import { BarRule, rulesAt } from '../../market/bars';
import { parseTime } from '../../market/clock';
import { closingTimes } from '../../market/closing-times';
import { firstRowFrom } from '../../market/ranges';
import { readDataset } from '../../workspace/datasets';
import type { RecentBars } from '../../workspace/recent-bars';
import { type FeedBar, feedBarAt } from '../session/slice';
import { dueAt, graceOf, isOverdue, isUnfinished, type WrittenAt } from './deadlines';
import { firstUnsettledJump } from './price-level';
import { forSession, instrumentsOf, type LatestBars, type Terms } from './terms';

export interface NewRow {
  time: number;
  /** At the latest. */
  closedAt: number;
  slice: FeedBar[];
  /** A payment of funding fell before this bar, and its rate has not come. */
  isUnfunded: boolean;
  /** Whether half of the next bar has passed, for any instrument in it. */
  isOverdueAt(now: number): boolean;
}

/** The rows up to `until` have been stored, and waiting, since this time. */
export type Wait = Record<'until' | 'since', number>;

export interface NewRows {
  times: number[];
  /** Take them in turn. */
  rowAt(index: number): NewRow;
  /** The members and joined datasets that the next row waits for. It will be final once more time has passed, though no bar comes. */
  awaited: string[];
  wait?: Wait;
  /** Some instrument has a later bar that is whole, or that is stamped in the future and so may be. */
  hasLaterBar: boolean;
  /** Why later rows must wait for the user. */
  heldBy?: Message;
  /** Bars that came too late, or were changed after they were decided. */
  revised: number;
}

export interface Reading {
  terms: Terms;
  latest: LatestBars;
  /** One for each instrument. */
  readers: RecentBars[];
  /** The time of the last row that was decided. */
  after: number;
  columns: string[];
  /** Members whose bars have stopped coming. No row waits for one until it has brought another. */
  absent: string[];
  now: number;
  writtenAt: WrittenAt;
  /** As the last reading left it. */
  wait?: Wait;
}

/** One instrument's bars after those that the session has had. */
async function openInstrument(today: Dataset, reading: Reading, member: number) {
  const { terms, latest, readers, after, columns, writtenAt } = reading;
  const [dataset, seen] = [instrumentsOf(today)[member], latest[member]];
  const since = seen?.time ?? -Infinity;
  if (parseTime(dataset.last.time) <= since) return null;
  const { market, isRevised } = forSession(await readers[member].since(dataset, since), today, terms, latest, member);
  const rowOf = (time: number): number => (today.members ? rowTimeOf(time, market.dateShift) : time);
  const rows = market.bars.time.map(rowOf);
  const [unseen, first] = [firstRowFrom(market.bars.time, since + 1), firstRowFrom(rows, after + 1)];
  const [jump, rates] = [firstUnsettledJump(dataset, market, since), dataset.instrument.funding];

  /** What the source said too late of the bar before: that it was a contract's last, and the funding paid at its end. */
  function withNews(bar: FeedBar): FeedBar {
    if (!seen) return bar;
    const hasRolled = rulesAt(market, unseen - 1) & ~(seen.rules ?? 0) & BarRule.roll;
    const funding = (market.funding?.funding[unseen - 1] ?? 0) - (seen.funding ?? 0);
    return {
      ...bar,
      ...(hasRolled && { rolledFrom: seen.adjustment ?? 1 }),
      ...(funding !== 0 && { gapFunding: (bar.gapFunding ?? 0) + funding }),
    };
  }

  return {
    ...{ dataset, dateShift: market.dateShift, rows, next: first, closes: closingTimes({ dataset, market }, 'latest') },
    // An exchange may make its payments less frequent again.
    unpaidFrom: rates ? parseTime(rates.last) + Math.max(rates.every, 8 * HOUR) : Infinity,
    revised: Number(isRevised) + Math.max(0, first - unseen),
    unfinished: isUnfinished(dataset, market, writtenAt) ? rows[rows.length - 1] : Infinity,
    jump: jump && { row: rowOf(jump.time), time: barLabel(dataset, formatTime(jump.time)), kind: jump.kind },
    barAt: (row: number): FeedBar =>
      (row === first ? withNews : (bar: FeedBar) => bar)(feedBarAt(market, row, columns)),
  };
}

/** Whoever may yet bring a bar for a row: each member, and each joined dataset that has bars of the same length. */
async function suppliersOf(workspace: string, today: Dataset, { terms, latest, absent }: Reading) {
  const rowOf = (time: string, member: number): number =>
    rowTimeOf(parseTime(time), terms.dataset.members && dateShiftOf(terms.dataset.members[member]));
  const members = (today.members ?? []).flatMap((dataset, member) =>
    absent.includes(dataset.name) && parseTime(dataset.last.time) === latest[member]?.time
      ? []
      : { name: dataset.name, dataset, last: rowOf(dataset.last.time, member), storedAt: parseTime(dataset.createdAt) },
  );
  const joins = [];
  for (const { name, until, isLate } of today.joins ?? [])
    if (!isLate && (await readDataset(workspace, name)).interval === today.interval)
      joins.push({ name, dataset: undefined, last: rowOf(until, 0), storedAt: -Infinity });
  return [...members, ...joins];
}

export async function readNewRows(workspace: string, today: Dataset, reading: Reading): Promise<NewRows> {
  const { interval, members, name } = today as Dataset & { interval: number };
  const opened = await Promise.all(instrumentsOf(today).map((_, member) => openInstrument(today, reading, member)));
  const owns = opened.filter((own) => own !== null);

  const closes = new Map<number, number>();
  for (const { rows, next, closes: own } of owns)
    for (let bar = next; bar < rows.length; bar++)
      closes.set(rows[bar], Math.max(own[bar], closes.get(rows[bar]) ?? 0));
  const all = [...closes.keys()].sort((a, b) => a - b);

  const suppliers = await suppliersOf(workspace, today, reading);
  // Each update would otherwise begin the wait anew, and a member that has stopped would hold every row for ever.
  const waitOf = (row: number): Wait =>
    reading.wait && row <= reading.wait.until
      ? reading.wait
      : { until: all[all.length - 1], since: parseTime(today.createdAt) };
  function awaitedFor(row: number): string[] {
    const isAwaited = (one: (typeof suppliers)[number]): boolean => {
      if (one.last >= row || hasEnded(one.last, row, interval)) return false;
      const due = Math.max(closes.get(row) as number, one.dataset ? dueAt(one.dataset, row) : 0);
      // One that came with the others, well after it was due, has had its say.
      const hasSpoken =
        one.storedAt >= due + graceOf(interval) &&
        suppliers.some(({ last, storedAt }) => last >= row && storedAt === one.storedAt);
      return !hasSpoken && reading.now < Math.max(waitOf(row).since, due) + graceOf(interval);
    };
    return suppliers.filter(isAwaited).map(({ name }) => name);
  }
  const [held] = owns
    .flatMap(({ jump, dataset }) => (jump ? [{ ...jump, symbol: members && dataset.name }] : []))
    .sort((a, b) => a.row - b.row);
  const limit = Math.min(held?.row ?? Infinity, ...owns.map(({ unfinished }) => unfinished));
  const stop = all.findIndex((row) => row >= limit || awaitedFor(row).length > 0);
  const times = stop < 0 ? all : all.slice(0, stop);
  const awaited = stop >= 0 && all[stop] < limit ? awaitedFor(all[stop]) : [];
  // A trading date may begin on the day before.
  const isAhead = all[all.length - 1] > reading.now + (interval < DAY ? MINUTE : DAY);

  return {
    ...{ times, awaited, wait: awaited.length > 0 ? waitOf(all[stop]) : undefined },
    hasLaterBar:
      stop >= 0 &&
      (isAhead || owns.some(({ rows, unfinished }) => rows.some((row) => row >= all[stop] && row < unfinished))),
    heldBy: held && message('forward-jump', { dataset: name, symbol: held.symbol, time: held.time, kind: held.kind }),
    revised: owns.reduce((sum, { revised }) => sum + revised, 0),
    rowAt(index) {
      const time = times[index];
      const due = owns.filter((own) => own.rows[own.next] === time);
      const closed = due.map((own) => own.closes[own.next]);
      const isOverdueAt = (now: number): boolean =>
        due.some(({ dataset, dateShift }, at) =>
          isOverdue(dataset, rowTimeOf(time, members ? undefined : dateShift), closed[at], now),
        );
      const slice = due.map((own): FeedBar => {
        const bar = own.barAt(own.next++);
        const isLast = own.next === own.rows.length && hasEnded(time, all[all.length - 1], interval);
        return members ? { symbol: own.dataset.name, ...bar, ...(isLast && { isLast }) } : bar;
      });
      const isUnfunded = due.some(({ unpaidFrom }) => unpaidFrom <= time);
      return { time, closedAt: closes.get(time) as number, slice, isUnfunded, isOverdueAt };
    },
  };
}
