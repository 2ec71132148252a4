// A dataset's latest bars, in a time that does not grow with its history.
import type { Dataset } from '../contract/datasets';
import { quoteColumnsOf } from '../contract/quotes';
import type { Market } from '../market/bars';
import { parseTime } from '../market/clock';
import type { FundingRates } from '../market/funding';
import { readBars, type Tail } from './bar-files';
import { loadMarket, marketOf } from './markets';
import { readFunding } from './funding';

/** Enough to tell a spread's unit, and whether a volume of 0 means no trade or no record. */
const CONTEXT = 256;

/** Reads one instrument again and again, and remembers enough that it need read only what is new. */
export class RecentBars {
  private tail?: Tail;
  private funding?: { id: string; from: number; rates: FundingRates };

  constructor(private readonly workspace: string) {}

  /** Bars that begin at this time or before it. From there on they are as `loadMarket` gives them, but for `firstFactors`. */
  async since(dataset: Dataset, since: number): Promise<Market> {
    const { hash, bars: all, last, interval, joins = [], adjustments } = dataset;
    // A join is worked out from the other dataset's first bar, and only all the bars show whether a vendor adjusted them.
    const needsAll = joins.length > 0 || adjustments.some(({ time }) => parseTime(time) > since);
    const context = quoteColumnsOf(dataset).names.length > 0 ? CONTEXT : 0;
    const likely = 1 + Math.ceil((parseTime(last.time) - since) / (interval ?? 1));
    for (let rows = likely + context; !needsAll && rows < all / 2; rows *= 4) {
      const bars = await readBars(this.workspace, dataset, rows, this.tail);
      if (bars.time[0] > since || (bars.volume?.[0] === 0 && rows <= likely + CONTEXT)) continue;
      this.tail = { hash, at: all - rows, bars };
      return marketOf(this.workspace, dataset, bars, await this.ratesFrom(dataset, bars.time[0]));
    }
    return loadMarket(this.workspace, dataset);
  }

  private async ratesFrom({ instrument: { funding } }: Dataset, from: number): Promise<FundingRates | undefined> {
    if (!funding) return undefined;
    if (this.funding?.id !== funding.id || from < this.funding.from) {
      const rates = (await readFunding(this.workspace, funding)).filter(([time]) => time >= from);
      this.funding = { id: funding.id, from, rates };
    }
    return this.funding.rates;
  }
}
