// A perpetual future's funding rates, fetched to the close of its last bar.
import type { Changes } from '../../contract/download';
import type { Funding } from '../../contract/instrument';
import { message, type Message } from '../../contract/messages';
import { type Feed, SOURCES } from '../../contract/sources';
import { DAY, HOUR, SECOND } from '../../contract/time';
import { parseTime } from '../../market/clock';
import type { FundingRates } from '../../market/funding';
import { readFunding } from '../../workspace/funding';
import { HIGHEST_RATE, inOrder, storeRates } from '../funding/attach';
import { warning } from '../shared/stored-notes';
import type { Provider } from './provider';

/** Of bars: from the first open to the last close. */
type Extent = [from: number, to: number];

export interface FundingFetched extends Pick<Changes, 'fundingRates'> {
  funding?: Funding;
  notes: Message[];
}

/** Exchanges stamp a payment some milliseconds after its hour. */
const LATE = SECOND;
/** Rates take the place of the assumed carry, so no more than this fraction of the bars may be without them. */
const MOST_UNFUNDED = 0.05;

const labelOf = ({ source }: Feed): string => SOURCES[source].label;

/** The rates that came from this source, and not from the user. */
export const ownRates = (feed: Feed, funding: Funding | undefined): Funding | undefined =>
  funding?.source === labelOf(feed) && !funding.isColumn ? funding : undefined;

export function nextPayment(feed: Feed, funding: Funding | undefined): number | undefined {
  const own = ownRates(feed, funding);
  return own && parseTime(own.last) + own.every;
}

/** Without the rates that no exchange pays. The latest may only be still unpublished, and is asked for again. */
function sound({ source }: Feed, sent: FundingRates): { rates: FundingRates; notes: Message[] } {
  const isSound = ([, rate]: number[]): boolean => Math.abs(rate) <= HIGHEST_RATE;
  const left = sent.filter((one, at) => !isSound(one) && !(Number.isNaN(one[1]) && at === sent.length - 1));
  const notes = left.slice(0, 1).map(([time]) => message('funding-left-out', { source, count: left.length, time }));
  return { rates: sent.filter(isSound), notes: notes.map(warning) };
}

export async function firstFunding(scratch: string, provider: Provider, feed: Feed, [from, to]: Extent) {
  // From a day earlier, so that bars which span no payment have a rate to go on from.
  const fetched = await provider.funding(feed.symbol, from - DAY, to + LATE);
  if (!fetched) return { fundingRates: 0, notes: [] };
  const { rates: sent, notes } = sound(feed, fetched);
  const rates = inOrder(labelOf(feed), sent);
  const first = rates.at(0)?.[0] ?? null;
  if (first === null || first - from > Math.max(DAY, MOST_UNFUNDED * (to - from)))
    return { fundingRates: 0, notes: [warning(message('funding-too-short', { source: feed.source, first }))] };
  return { funding: await storeRates(scratch, labelOf(feed), rates), fundingRates: rates.length, notes };
}

/**
 * Rates that the user gave or dropped are left alone.
 * @param was the extent of the bars before the update
 * @param reread from when bars were fetched again. A rate may be published after the bar that it falls in
 */
export async function moreFunding(
  { workspace, scratch }: { workspace: string; scratch: string },
  provider: Provider,
  feed: Feed,
  funding: Funding | undefined,
  { was, now: [from, to], reread }: { was: Extent; now: Extent; reread: number },
): Promise<FundingFetched> {
  const unchanged = { funding, fundingRates: 0, notes: [] };
  if (!funding || !ownRates(feed, funding)) return unchanged;
  const [first, last] = [funding.first, funding.last].map((time) => parseTime(time));
  // Payments fall on whole hours, and an exchange may make them more frequent at any time.
  const hour = Math.floor(to / HOUR) * HOUR;
  const isDue = hour > last && (hour >= reread || hour >= last + funding.every);
  const ranges = [...(from < was[0] ? [[from, first - LATE]] : []), ...(isDue ? [[last + LATE, to + LATE]] : [])];
  const fetched = [];
  for (const [start, end] of ranges.filter(([start, end]) => start < end))
    fetched.push((await provider.funding(feed.symbol, start, end)) ?? []);
  if (from < was[0] && (fetched[0]?.[0]?.[0] ?? first) - from > Math.max(DAY, MOST_UNFUNDED * (to - from)))
    return { fundingRates: 0, notes: [warning(message('funding-too-short', { source: feed.source, first }))] };
  const { rates: sent, notes } = sound(feed, fetched.flat());
  if (sent.length === 0) return { ...unchanged, notes };
  const rates = inOrder(funding.source, (await readFunding(workspace, funding)).concat(sent));
  const fundingRates = rates.length - funding.count;
  return { funding: await storeRates(scratch, funding.source, rates), fundingRates, notes };
}
