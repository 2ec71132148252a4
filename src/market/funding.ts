// Funding rates, laid on the bars in which they are paid.
import type { FundingColumns } from './bars';
import { firstRowFrom } from './ranges';

/** A positive rate is paid by longs, as a fraction of their value. */
export type FundingRates = [time: number, rate: number][];

/** A payment falls on the position that is held into its time. So one at a bar's very end is that bar's, and not the next one's. */
export function layFunding(time: Float64Array, interval: number | null, rates: FundingRates): FundingColumns {
  const [gapFunding, funding] = [new Float64Array(time.length), new Float64Array(time.length)];
  for (const [at, rate] of rates) {
    const next = firstRowFrom(time, at);
    if (next === 0) continue;
    if (at <= time[next - 1] + (interval ?? 0)) funding[next - 1] += rate;
    else if (next < time.length) gapFunding[next] += rate;
  }
  return { gapFunding, funding };
}
