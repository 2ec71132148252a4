// The rows of a dataset that a forward test has yet to decide, as far as they are final.
import type { BasketMember, Dataset } from '../../contract/datasets';
import { message, type Message } from '../../contract/messages';
import { DAY, formatTime, HOUR, MINUTE } from '../../contract/time';
import { barLabel, dateShiftOf } from '../../contract/trading-dates';
import { hasEnded, rowTimeOf } from '../../market/basket';
import { BarRule, type Market, rulesAt } from '../../market/bars';
import { parseTime } from '../../market/clock';
import { closingTimes } from '../../market/closing-times';
import { firstRowFrom } from '../../market/ranges';
import { readDataset } from '../../workspace/datasets';
import type { RecentBars } from '../../workspace/recent-bars';
import { type FeedBar, feedBarAt } from '../session/slice';
import { firstUnsettledJump } from './price-level';
import { forSession, instrumentsOf, type LatestBars, type Terms } from './terms';

/** How long a row waits for a member's bar, before that member is taken to be on holiday. */
const graceOf = (interval: number): number => Math.min(interval / 4, 15 * MINUTE);

export interface NewRow {
  time: number;
  /** At the latest. */
  closedAt: number;
  slice: FeedBar[];
  /** A payment of funding fell before this bar, and its rate has not come. */
  isUnfunded: boolean;
}

export interface NewRows {
  times: number[];
  /** Take them in turn. */
  rowAt(index: number): NewRow;
  /** The members and joined datasets that the next row waits for. It will be final once more time has passed, though no bar comes. */
  awaited: string[];
  /** A later bar is stamped in the future. So the clock cannot tell that it is still forming, and it may be whole. */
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
  /** When the files were written, if that was before they were imported. Infinity for a source that gives only closed bars. */
  writtenAt?: number;
}

/** Whether the last bar was still forming when it was stored. It is final once a later version has it, or a later bar. */
export function isUnfinished(dataset: BasketMember, market: Market, writtenAt?: number): boolean {
  if (dataset.simulated || writtenAt === Infinity) return false;
  const closes = closingTimes({ dataset, market }, 'earliest');
  return Math.min(writtenAt ?? Infinity, parseTime(dataset.createdAt)) < closes[closes.length - 1];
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
    ...{ dataset, rows, next: first, closes: closingTimes({ dataset, market }, 'latest') },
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
  const members = (today.members ?? []).flatMap(({ name, last, createdAt }, member) =>
    absent.includes(name) && parseTime(last.time) === latest[member]?.time
      ? []
      : { name, last: rowOf(last.time, member), storedAt: parseTime(createdAt) },
  );
  const joins = [];
  for (const { name, until, isLate } of today.joins ?? [])
    if (!isLate && (await readDataset(workspace, name)).interval === today.interval)
      joins.push({ name, last: rowOf(until, 0), storedAt: -Infinity });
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
  const storedAt = parseTime(today.createdAt);
  function awaitedFor(row: number): string[] {
    const closed = closes.get(row) as number;
    if (reading.now >= Math.max(storedAt, closed) + graceOf(interval)) return [];
    // One that came with the others, well after the close, has had its say.
    const hasSpoken = (storedAt: number): boolean =>
      storedAt >= closed + graceOf(interval) && suppliers.some((one) => one.last >= row && one.storedAt === storedAt);
    return suppliers
      .filter((one) => one.last < row && !hasEnded(one.last, row, interval) && !hasSpoken(one.storedAt))
      .map(({ name }) => name);
  }
  const [held] = owns
    .flatMap(({ jump, dataset }) => (jump ? [{ ...jump, symbol: members && dataset.name }] : []))
    .sort((a, b) => a.row - b.row);
  const limit = Math.min(held?.row ?? Infinity, ...owns.map(({ unfinished }) => unfinished));
  const stop = all.findIndex((row) => row >= limit || awaitedFor(row).length > 0);
  const times = stop < 0 ? all : all.slice(0, stop);

  return {
    times,
    awaited: stop >= 0 && all[stop] < limit ? awaitedFor(all[stop]) : [],
    // A trading date may begin on the day before.
    hasLaterBar: stop >= 0 && all[all.length - 1] > reading.now + (interval < DAY ? MINUTE : DAY),
    heldBy: held && message('forward-jump', { dataset: name, symbol: held.symbol, time: held.time, kind: held.kind }),
    revised: owns.reduce((sum, { revised }) => sum + revised, 0),
    rowAt(index) {
      const time = times[index];
      const due = owns.filter((own) => own.rows[own.next] === time);
      const slice = due.map((own): FeedBar => {
        const bar = own.barAt(own.next++);
        const isLast = own.next === own.rows.length && hasEnded(time, all[all.length - 1], interval);
        return members ? { symbol: own.dataset.name, ...bar, ...(isLast && { isLast }) } : bar;
      });
      const isUnfunded = due.some(({ unpaidFrom }) => unpaidFrom <= time);
      return { time, closedAt: closes.get(time) as number, slice, isUnfunded };
    },
  };
}
