// What a forward test trades on: the dataset's instruments and costs as they were at its start, with today's bars.
import type { BasketMember, Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { dateShiftOf } from '../../contract/trading-dates';
import { basketOf } from '../../market/basket';
import type { Market } from '../../market/bars';
import { firstRowFrom, sliceMarket } from '../../market/ranges';
import { readingMany } from '../../workspace/bar-files';
import { readDataset } from '../../workspace/datasets';
import { loadMarket } from '../../workspace/markets';
import type { StoredTerms } from '../../workspace/forward';
import { withNewestJoins } from '../../workspace/joins';
import type { FeedBar } from '../session/slice';
import { atSessionLevel } from './price-level';

export type Terms = Omit<StoredTerms, 'history'> & { history: FeedBar[][] };

/** Each instrument's latest bar, as the session had it. A member that had none yet has undefined. */
export type LatestBars = (FeedBar | undefined)[];

export const instrumentsOf = (dataset: Dataset): BasketMember[] => dataset.members ?? [dataset];

/** One that was never corrected is on the clock that the other was first moved from. */
const isOnAnotherClock = ({ moves: own = [] }: BasketMember, { moves: other = [] }: BasketMember): boolean =>
  (own.at(-1)?.to ?? other[0]?.from) !== (other.at(-1)?.to ?? own[0]?.from);

/** The dataset as it is today, with the test's own members, hours and costs. @param columns those that the test reads */
export async function datasetToday(
  workspace: string,
  name: string,
  frozen: Dataset,
  columns: string[],
): Promise<Dataset> {
  const today = await withNewestJoins(workspace, await readDataset(workspace, name), columns, frozen.joins);
  if (today.interval !== frozen.interval || Boolean(today.members) !== Boolean(frozen.members))
    throw new UserError('forward-other-bars', { dataset: name, time: frozen.last.time });
  const lacking = frozen.columns.find((column) => columns.includes(column) && !today.columns.includes(column));
  if (lacking) throw new UserError('model-lacks-column', { column: lacking, columns: today.columns });

  const onOwnTerms = <One extends BasketMember>(now: One, was: BasketMember): One => ({
    ...now,
    joins: today.joins,
    instrument: {
      ...was.instrument,
      funding: was.instrument.funding && (now.instrument.funding ?? was.instrument.funding),
    },
  });
  const namesakes = new Map(today.members?.map((member) => [member.name, member]));
  const members = frozen.members?.map((was) => onOwnTerms(namesakes.get(was.name) ?? was, was));
  const own = { ...onOwnTerms(today, frozen), members };
  // A corrected zone could move bars that it has had to after the last of them.
  if (instrumentsOf(own).some((now, member) => isOnAnotherClock(now, instrumentsOf(frozen)[member])))
    throw new UserError('forward-other-bars', { dataset: name, time: frozen.last.time });
  return own;
}

/** One instrument's bars, on the session's clock and at its level of price. */
export function forSession(market: Market, today: Dataset, terms: Terms, latest: LatestBars, member: number) {
  const [now, was, seen] = [instrumentsOf(today)[member], instrumentsOf(terms.dataset)[member], latest[member]];
  const dated = { ...market, dateShift: dateShiftOf(was) };
  if (!seen) return { market: dated, isRevised: false };
  return atSessionLevel(dated, now, seen, terms.history[member].at(-1)?.time ?? Infinity);
}

/** All the bars up to a row that the session has had, to warm another up on. */
export function pastMarket(workspace: string, today: Dataset, terms: Terms, latest: LatestBars, until: number) {
  return readingMany(async (): Promise<Market> => {
    const members = [];
    for (const [member, own] of instrumentsOf(today).entries())
      members.push(forSession(await loadMarket(workspace, own), today, terms, latest, member));
    const market = today.members ? basketOf(members, today.instrument) : members[0].market;
    return sliceMarket(market, { start: 0, end: firstRowFrom(market.bars.time, until + 1) });
  });
}
