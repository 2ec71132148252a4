// One instrument from its source, all of it or what is new. The bars go through the importer's checks and its append.
import { isDeepStrictEqual } from 'node:util';
import type { BasketMember, Dataset } from '../../contract/datasets';
import type { Changes } from '../../contract/download';
import { UserError } from '../../contract/errors';
import { message, type Message, type Text } from '../../contract/messages';
import type { Feed } from '../../contract/sources';
import { DAY, MINUTE } from '../../contract/time';
import { adjust } from '../../market/adjust';
import type { WrittenBars } from '../../market/bars';
import { parseTime } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { readBars } from '../../workspace/bar-files';
import type { SaveOptions } from '../../workspace/datasets';
import { checkStatedRows } from '../5-check/check-rows';
import { proposeAdjustments } from '../5-check/proposals';
import { withListed } from '../6-append/carry-adjustments';
import type { NewMember } from '../basket/draft';
import { withBars } from '../datasets/append';
import { noteProposals } from '../datasets/create';
import type { ImportContext } from '../datasets/read-source';
import { FrameBuilder, keepRows, toBars, toFrame } from '../shared/frame';
import { QualityReport } from '../shared/quality-report';
import { isWarning, warning } from '../shared/stored-notes';
import { firstFunding, moreFunding, nextPayment, ownRates } from './funding';
import type { Fetched, Provider, Wanted } from './provider';
import { Spool } from './spool';

/** What the instruments of one download share. */
export interface Work extends Pick<ImportContext, 'workspace' | 'inspect'>, Pick<Wanted, 'interval' | 'onProgress'> {
  /** Of the dataset. */
  name: string;
  /** Funding rates are saved here, until the dataset is. */
  scratch: string;
  provider: Provider;
}

export interface Downloaded {
  bars: WrittenBars;
  details: NewMember;
  over?: SaveOptions['over'];
  changes: Changes;
  /** Those that this download added to the report. */
  warnings: Text[];
}

/** An update fetches so many of the latest bars again, to see whether the source has revised them. */
const REREAD = 50;
/** A close that differs by more than this in most of them is another series, and no revision. */
const RESTATED = 0.01;

export const sourceOf = ({ source }: Feed, symbols: Text): Message => message('source-downloaded', { source, symbols });

function fetchRange(work: Work, feed: Feed, range: Pick<Wanted, 'from' | 'to' | 'fundingDue'>): Promise<Fetched> {
  const [{ workspace, name, interval, onProgress, provider }, { source, address, symbol }] = [work, feed];
  const spool = new Spool(workspace, name, [source, address, symbol, interval, range.from, range.to]);
  return provider.bars({ symbol, interval, spool, onProgress, ...range });
}

function check({ symbol }: Feed, interval: number, parts: Fetched[]) {
  const builder = new FrameBuilder();
  if (parts.length > 1) for (const { frame } of parts) builder.add(frame);
  const frame = parts.length > 1 ? builder.build() : parts[0].frame;
  const report = new QualityReport();
  const start = report.enter({ name: symbol, numbering: { unit: 'time', first: 0, rows: frame.time } });
  const read = checkStatedRows({ ...frame, origin: frame.time.map((_, row) => start + row) }, interval, report);
  return { ...read, notes: report.notes };
}

const extentOf = ({ time }: WrittenBars, interval: number): [number, number] => [
  time[0],
  time[time.length - 1] + interval,
];

/** @param replaced what had the name. What the user settled about it stays, if it came from the same market. */
export async function downloadAll(work: Work, feed: Feed, name: string, replaced?: Partial<BasketMember>) {
  const { interval, provider, scratch, inspect } = work;
  const { source, symbol, from } = feed;
  const fetched = await fetchRange(work, feed, { from });
  const { bars, found, notes } = check(feed, interval, [fetched]);
  if (bars.time.length === 0) throw new UserError('source-no-bars', { source, symbol, from });

  const was = replaced?.feed?.source === source && replaced.feed.symbol === symbol ? replaced : {};
  const usersRates = ownRates(feed, was.instrument?.funding) ? undefined : was.instrument?.funding;
  const { funding, fundingRates, ...ofFunding } = usersRates
    ? { funding: usersRates, fundingRates: 0, notes: [] }
    : await firstFunding(scratch, provider, feed, extentOf(bars, interval));
  const instrument = { ...(was.instrument ?? fetched.instrument), funding };
  if (interval >= DAY) instrument.flatByClose = undefined;
  const { realJumps } = was;
  const proposals = proposeAdjustments(bars, interval);
  const open = proposals.adjustments.filter(({ time }) => !realJumps?.includes(time));
  const adjustments = withListed({ adjustments: open, realJumps }, fetched.actions);
  const market = { ...adjust(bars, adjustments), rules: null, interval, dateShift: found.dateShift, instrument };

  const beginsLate = from !== undefined && bars.time[0] > from + Math.max(interval, source === 'yahoo' ? 5 * DAY : 0);
  const report = [
    ...fetched.notes,
    ...(beginsLate && !fetched.notes.some(isWarning)
      ? [message('history-begins', { source, first: bars.time[0] })]
      : []),
    ...notes,
    ...ofFunding.notes,
    ...(inspect?.(market, false).notes.map(warning) ?? []),
    ...(was.instrument ? [message('instrument-kept')] : []),
    ...proposals.notes,
    ...noteProposals(
      adjustments.filter(({ confirmed }) => !confirmed),
      found.dateShift,
    ),
  ];
  const details = {
    ...{ name, interval, instrument, adjustments, realJumps, symbol, feed },
    ...{ class: was.class ?? fetched.class, reading: { found }, source: sourceOf(feed, symbol), notes: report },
  };
  const changes = { added: bars.time.length, revised: 0, fundingRates };
  return { bars, details, changes, warnings: report.filter(isWarning) } satisfies Downloaded;
}

/** Those of the fetched bars that the dataset lacks, or has with other values. */
function news(old: WrittenBars, fetched: WrittenBars, noise: number, { source, symbol }: Feed) {
  const [was, now] = [toFrame(old), toFrame(fetched)];
  const differs = (name: string, oldRow: number, row: number, by: number): boolean =>
    Math.abs((now[name]?.[row] ?? 0) - (was[name]?.[oldRow] ?? 0)) > by * (was[name]?.[oldRow] ?? 0);
  const restated: number[][] = [];
  let [shared, revised] = [0, 0];
  const kept = keepRows(now, (row) => {
    const oldRow = firstRowFrom(was.time, now.time[row]);
    if (was.time[oldRow] !== now.time[row]) return true;
    shared++;
    if (differs('close', oldRow, row, RESTATED)) restated.push([now.time[row], was.close[oldRow], now.close[row]]);
    const isRevised =
      ['open', 'high', 'low', 'close'].some((name) => differs(name, oldRow, row, noise)) ||
      differs('volume', oldRow, row, 100 * noise);
    if (isRevised) revised++;
    return isRevised;
  });
  if (restated.length > Math.max(2, shared / 2)) {
    const [[time, before, after]] = restated;
    throw new UserError('source-disagrees', { source, symbol, time, old: before, now: after });
  }
  return { bars: toBars(kept), added: kept.time.length - revised, revised };
}

/**
 * Null if nothing has changed.
 * @param feed the dataset's own, or one with another address or an earlier start
 */
export async function downloadNew(work: Work, feed: Feed, base: Dataset): Promise<Downloaded | null> {
  const { workspace, interval, provider } = work;
  const [first, last] = [base.first.time, base.last.time].map((time) => parseTime(time));
  const had = base.instrument.funding;
  const from = Math.max(first, last - REREAD * interval);
  const latest = await fetchRange(work, feed, { from, fundingDue: nextPayment(feed, had) });
  const goesBack = (feed.from ?? 0) < Math.min(first, base.feed?.from ?? 0);
  // With the dataset's first bar, since a split or a dividend on it lies between the two.
  const earlier = goesBack ? [await fetchRange(work, feed, { from: feed.from, to: first + interval })] : [];
  const read = check(feed, interval, [...earlier, latest]);
  const listed = [...earlier, latest].flatMap(({ actions }) => actions);

  // Most polls find nothing, and the last rows are enough to show it.
  const tail = await readBars(workspace, base, goesBack ? base.bars : Math.min(base.bars, 2 * REREAD));
  const { bars: fresh, added, revised } = news(tail, read.bars, provider.noise, feed);
  const [start = first, end = last] = [fresh.time.at(0), fresh.time.at(-1)];
  const { funding, fundingRates, ...ofFunding } = await moreFunding(work, provider, feed, had, {
    was: [first, last + interval],
    now: [Math.min(first, start), Math.max(last, end) + interval],
    reread: last - 5 * MINUTE,
  });
  const adjustments = withListed(base, listed);
  const terms = (one: Pick<Dataset, 'feed' | 'adjustments'>) => JSON.parse(JSON.stringify([one.feed, one.adjustments]));
  if (added + revised === 0 && funding === had && isDeepStrictEqual(terms({ feed, adjustments }), terms(base)))
    return null;

  const old = tail.time.length < base.bars ? await readBars(workspace, base) : tail;
  const addition = { ...read, bars: fresh, leaks: [], revises: true };
  const { bars, details } =
    added + revised > 0
      ? withBars(base, old, { read: addition, files: sourceOf(feed, feed.symbol), isVouchedFor: true, listed })
      : { bars: old, details: { ...base, adjustments, appended: { from: last, to: last } } };
  const leavesHole = latest.frame.time[0] > last + interval;
  const notes = [...earlier, ...(leavesHole ? [latest] : [])].flatMap(({ notes }) => notes.filter(isWarning));
  const warnings = [...notes, ...ofFunding.notes];
  return {
    bars,
    details: {
      ...details,
      ...{ feed, source: base.source, instrument: { ...base.instrument, funding }, earlierTerms: undefined },
      notes: [...details.notes, ...warnings],
      updates: (base.updates ?? 0) + 1,
    },
    over: { dataset: base, bars: old },
    changes: { added, revised, fundingRates },
    warnings,
  };
}
