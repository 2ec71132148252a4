// A dataset's latest bars, in a time that does not grow with its history.
import type { Dataset } from '../contract/datasets';
import { quoteColumnsOf } from '../contract/quotes';
import type { Market } from '../market/bars';
import { parseTime } from '../market/clock';
import { readBars } from './bar-files';
import { loadMarket, marketOf } from './datasets';

/** Enough to tell a spread's unit, and whether a volume of 0 means no trade or no record. */
const CONTEXT = 256;

/** Bars that begin at this time or before it. From there on they are as `loadMarket` gives them, but for `firstFactors`. */
export async function loadSince(workspace: string, dataset: Dataset, since: number): Promise<Market> {
  const { bars: all, last, interval, joins = [], adjustments } = dataset;
  // A join is worked out from the other dataset's first bar, and only all the bars show whether a vendor adjusted them.
  const needsAll = joins.length > 0 || adjustments.some(({ time }) => parseTime(time) > since);
  const context = quoteColumnsOf(dataset).names.length > 0 ? CONTEXT : 0;
  const likely = 1 + Math.ceil((parseTime(last.time) - since) / (interval ?? 1));
  for (let rows = likely + context; !needsAll && rows < all / 2; rows *= 4) {
    const written = await readBars(workspace, dataset, rows);
    const isEnough = written.time[0] <= since && (written.volume?.[0] !== 0 || rows > likely + CONTEXT);
    if (isEnough) return marketOf(workspace, dataset, written);
  }
  return loadMarket(workspace, dataset);
}
