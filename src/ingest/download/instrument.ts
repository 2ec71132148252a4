// One instrument from its source, all of it or what is new. The bars go through the importer's checks and its append.
import { isDeepStrictEqual } from 'node:util';
import type { BasketMember, Dataset } from '../../contract/datasets';
import type { Changes } from '../../contract/download';
import { UserError } from '../../contract/errors';
import { message, type Message, type Text } from '../../contract/messages';
import { type Feed, SOURCES } from '../../contract/sources';
import { DAY, MINUTE } from '../../contract/time';
import { adjust } from '../../market/adjust';
import type { WrittenBars } from '../../market/bars';
import { parseTime } from '../../market/clock';
import { readBars } from '../../workspace/bar-files';
import type { SaveOptions } from '../../workspace/datasets';
import { checkStatedRows } from '../5-check/check-rows';
import { proposeAdjustments } from '../5-check/proposals';
import { withListed } from '../6-append/carry-adjustments';
import type { NewMember } from '../basket/draft';
import { withBars } from '../datasets/append';
import { noteProposals } from '../datasets/create';
import type { ImportContext } from '../datasets/read-source';
import { type Frame, FrameBuilder, keepRows } from '../shared/frame';
import { QualityReport } from '../shared/quality-report';
import { isWarning, warning } from '../shared/stored-notes';
import { firstFunding, moreFunding, nextPayment, ownRates } from './funding';
import type { Fetched, Provider, Wanted } from './provider';
import { news, withoutMoved } from './revisions';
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
  /** Those that this download added to the report. An update prints no report, so its gaps and repairs are here too. */
  warnings: Text[];
}

/** An update fetches so many of the latest bars again, to see whether the source has revised them. */
const REREAD = 50;

export const sourceOf = ({ source }: Feed, symbols: Text): Message => message('source-downloaded', { source, symbols });

function fetchRange(work: Work, feed: Feed, range: Pick<Wanted, 'from' | 'to' | 'fundingDue'>): Promise<Fetched> {
  const [{ workspace, name, interval, onProgress, provider }, { source, address, symbol }] = [work, feed];
  const spool = new Spool(workspace, name, [source, address, symbol, interval, range.from, range.to]);
  return provider.bars({ symbol, interval, spool, onProgress, ...range });
}

function check({ source, symbol }: Feed, interval: number, frame: Frame) {
  const report = new QualityReport();
  const start = report.enter({ name: symbol, numbering: { unit: 'time', first: 0, rows: frame.time } });
  const rows = { ...frame, origin: frame.time.map((_, row) => start + row) };
  const read = checkStatedRows(rows, interval, report, source !== 'yahoo');
  // Binance has some from 2017 and 2018, after it had been down.
  const offGrid = read.bars.time.filter((time) => time % interval !== 0);
  const ofGrid = offGrid.length > 0 ? [message('bars-off-grid', { count: offGrid.length, time: offGrid[0] })] : [];
  return { ...read, notes: [...ofGrid.map(warning), ...report.notes] };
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
  const { bars, found, notes } = check(feed, interval, fetched.frame);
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
    ...fetched.doubts.map(warning),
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

/**
 * Null if nothing has changed.
 * @param feed the dataset's own, or one with another address or an earlier start
 */
export async function downloadNew(work: Work, feed: Feed, stored: Dataset): Promise<Downloaded | null> {
  const { workspace, interval, provider } = work;
  const [first, last] = [stored.first.time, stored.last.time].map((time) => parseTime(time));
  const had = stored.instrument.funding;
  const from = Math.max(first, last - REREAD * interval);
  const latest = await fetchRange(work, feed, { from, fundingDue: nextPayment(feed, had) });
  const { source, symbol } = feed;
  const sharesNone = latest.frame.time[0] > last;
  // Nothing then shows that it is the same instrument, and a symbol that was given up is given to others.
  if (sharesNone && !SOURCES[source].depth) throw new UserError('source-lacks-bars', { source, symbol, last });
  const base = { ...stored, adjustments: withoutMoved(stored, latest.actions, from) };
  const goesBack = (feed.from ?? 0) < Math.min(first, base.feed?.from ?? 0);
  // With the dataset's first bar, since a split or a dividend on it lies between the two.
  const earlier = goesBack ? [await fetchRange(work, feed, { from: feed.from, to: first + interval })] : [];
  const builder = new FrameBuilder();
  for (const { frame } of [...earlier, latest]) builder.add(frame);
  const read = check(feed, interval, builder.build());
  const listed = [...earlier, latest].flatMap(({ actions }) => actions);

  // Most polls find nothing, and the last rows are enough to show it.
  const tail = await readBars(workspace, base, goesBack ? base.bars : Math.min(base.bars, 2 * REREAD));
  const { bars: fresh, added, revised, notes: ofRevisions } = news(tail, read.bars, provider.noise, feed);
  const [start = first, end = last] = [fresh.time.at(0), fresh.time.at(-1)];
  const { funding, fundingRates, ...ofFunding } = await moreFunding(work, provider, feed, had, {
    was: [first, last + interval],
    now: [Math.min(first, start), Math.max(last, end) + interval],
    reread: last - 5 * MINUTE,
  });
  const adjustments = withListed(base, listed);
  const terms = (one: Pick<Dataset, 'feed' | 'adjustments'>) => JSON.parse(JSON.stringify([one.feed, one.adjustments]));
  if (added + revised === 0 && funding === had && isDeepStrictEqual(terms({ feed, adjustments }), terms(stored)))
    return null;

  const old = tail.time.length < base.bars ? await readBars(workspace, base) : tail;
  // Each part by itself, since the dataset lies between them. What is known of the bars that it has is not said again.
  const since = Math.min(last, fresh.time.find((time) => time >= from) ?? last);
  const parts = [
    ...earlier.map(({ frame }) => frame),
    keepRows(latest.frame, (row) => latest.frame.time[row] >= since),
  ];
  const findings = parts.flatMap((frame) => check(feed, interval, frame).notes);
  const addition = { ...read, notes: findings, bars: fresh, leaks: [], revises: true };
  const { bars, details } =
    added + revised > 0
      ? withBars(base, old, { read: addition, files: sourceOf(feed, feed.symbol), isVouchedFor: true, listed })
      : { bars: old, details: { ...base, adjustments, appended: { from: last, to: last } } };
  const leavesHole = latest.frame.time[0] > last + interval;
  const notes = [...earlier, ...(leavesHole ? [latest] : [])].flatMap(({ notes }) => notes.filter(isWarning));
  const doubts = [...earlier, latest].flatMap(({ doubts }) => doubts.map(warning));
  const warnings = [...notes, ...doubts, ...ofRevisions, ...ofFunding.notes].filter(
    (note) => !base.notes.some((said) => isDeepStrictEqual(said, note)),
  );
  return {
    bars,
    details: {
      ...details,
      ...{ feed, source: base.source, instrument: { ...base.instrument, funding }, earlierTerms: undefined },
      notes: [...details.notes, ...warnings],
      updates: (base.updates ?? 0) + 1,
    },
    over: { dataset: stored, bars: old },
    changes: { added, revised, fundingRates },
    warnings: [...warnings, ...findings],
  };
}
