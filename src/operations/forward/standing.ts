// Where a forward test stands, from the last line of its journal.
import type { Result } from '../../contract/operations';
import { message, type Text } from '../../contract/messages';
import { formatTime } from '../../contract/time';
import { parseTime } from '../../market/clock';
import { formatBar } from '../../presentation/times';
import { type JournalEntry, netPosition } from '../../simulation/forward/journal';
import { type ForwardFolder, type ForwardRecord, ownerMark } from '../../workspace/forward';
import { ageOf, isStale, rangeInMoney, readStatus, type Status } from './status';

export type Standing = Result<'startForward'>;

const present = (texts: (Text | false | undefined)[]): Text[] => texts.filter((text): text is Text => Boolean(text));

/** What calls for the user's attention, each with the type of its event. Each key is told once. */
export function findingsOf({ dateShift }: ForwardRecord, last: JournalEntry | undefined) {
  if (!last) return [];
  const { totals, unusual = [], isRuined, isUnfunded } = last;
  const left = (side: 'below' | 'above', time?: string) =>
    time
      ? [
          {
            type: 'range' as const,
            keys: [side],
            text: message('forward-left-range', { side, time: formatBar(time, dateShift) }),
          },
        ]
      : [];
  const inputs = totals.unusualSince && { inputs: unusual, since: formatBar(totals.unusualSince, dateShift) };
  return [
    ...(isRuined ? [{ type: 'ruin' as const, keys: ['ruin'], text: message('forward-ruined') }] : []),
    ...(isUnfunded ? [{ type: 'funding' as const, keys: ['funding'], text: message('forward-unfunded') }] : []),
    ...left('below', totals.firstBelow),
    ...left('above', totals.firstAbove),
    ...(inputs
      ? [
          {
            type: 'inputs' as const,
            keys: unusual.map((input) => `${last.model} ${input}`),
            text: message('forward-unusual-inputs', inputs),
          },
        ]
      : []),
  ];
}

/** Why no more bars are being decided, if there is a cause to name. */
export const problemOf = ({ problem, files }: Status): Text | undefined =>
  problem ?? Object.values(files).findLast(({ refusal }) => refusal)?.refusal;

export function standingOf(
  folder: ForwardFolder,
  record: ForwardRecord,
  status: Status,
  last?: JournalEntry,
): Standing {
  const {
    source,
    dataset,
    dateShift,
    feed,
    startedAt,
    stoppedAt,
    refitEvery,
    currency,
    capital,
    expectation,
    seenUntil,
  } = record;
  const {
    bars = 0,
    lateBars = 0,
    lateProfit = 0,
    maxDrawdown = 0,
    closedTrades = 0,
    openTrades = 0,
    unfundedBars = 0,
    firstBelow,
    firstAbove,
  } = last?.totals ?? {};
  const [netProfit, closedAt] = [last?.netProfit ?? 0, last?.closedAt ?? record.closedAt];
  const [age, stale] = [ageOf(closedAt), !stoppedAt && isStale(record, closedAt)];
  const expected = expectation && rangeInMoney(expectation, capital, bars);
  const standing =
    last && expected ? (netProfit < expected.low ? 'below' : netProfit > expected.high ? 'above' : 'inside') : null;
  const { absent = [], awaited = [] } = status;
  const hasLeft = Boolean(firstBelow ?? firstAbove);
  const isAhead = last && parseTime(last.decidedAt) < (last.late ? last.closedAt : parseTime(last.time));
  const isForeign = record.owner !== ownerMark(startedAt);
  const going = status.problem ? 'held-up' : stale ? 'stale' : last ? 'following' : 'waiting';
  return {
    ...{ name: folder.name, source, dataset, dateShift, feed, startedAt, stoppedAt, refitEvery, currency, capital },
    ...{
      refits: last?.model ?? 0,
      hasWebhook: folder.hasWebhook,
      barTime: last?.time ?? formatTime(record.after),
      age,
    },
    isForeign,
    state: stoppedAt ? 'stopped' : last?.isRuined ? 'ruined' : going,
    now: last
      ? {
          ...{
            position: netPosition(last.holdings),
            holdings: last.holdings,
            decidedAt: last.decidedAt,
            late: last.late,
          },
          ...{ since: last.totals.since, changed: last.totals.changed },
        }
      : null,
    ...{ bars, lateBars, trades: closedTrades + openTrades, maxDrawdown },
    ...{ netProfit, onTimeProfit: netProfit - lateProfit, lateProfit, expected, standing },
    summary: message(
      'forward-standing',
      standing && expected
        ? { standing, amount: netProfit, currency, low: expected.low, high: expected.high, bars, hasLeft }
        : { standing: last ? 'unknown' : 'none' },
    ),
    alerts: present([
      isForeign && !stoppedAt && message('forward-foreign'),
      ...(stoppedAt ? [] : [problemOf(status), stale && message('forward-stale', { age }), status.refitFailure]),
      !stoppedAt && absent.length > 0 && message('forward-members-absent', { symbols: absent }),
      !stoppedAt && awaited.length > 0 && message('forward-awaited', { names: awaited }),
      !dataset.simulated && isAhead && message('forward-bars-ahead'),
      folder.hasWebhook && status.webhookFailure,
      ...findingsOf(record, last).map(({ text }) => text),
    ]),
    warnings: present([
      lateBars > 0 && message('forward-late', { late: lateBars, bars }),
      seenUntil !== undefined && message('forward-in-sample', { until: formatBar(formatTime(seenUntil), dateShift) }),
      unfundedBars > 0 && message('forward-unfunded-bars', { count: unfundedBars }),
      status.revised > 0 && message('forward-revised', { count: status.revised }),
      ...record.warnings,
    ]),
  };
}

export const readStanding = async (folder: ForwardFolder): Promise<Standing> =>
  standingOf(folder, await folder.readRecord(), await readStatus(folder), folder.journal<JournalEntry>().last);
