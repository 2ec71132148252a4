// The range in which a strategy's cumulative profit should stay, if the future is like its out-of-sample record.
import { EXIT_RATE, type Expectation, type ExpectedRange, type Outlook } from '../contract/expectation';
import { FEWEST_DAYS } from '../contract/verdict';
import { Random } from '../market/random';
import type { BacktestResult, OutOfSampleRecord } from '../simulation/backtest';
import { runLedger } from '../trading/ledger';
import { periodReturns } from '../trading/metrics';
import { mean } from '../trading/ratios';

const RESAMPLES = 4000;
/** The range starts as wide as this fraction of a year would make it. One that started at a point would be left at once. */
const HEAD_START = 0.04;

/** Real volatility shifts for longer than any block. This brings the rate of exits on real records near the stated one. */
const REGIME_MARGIN = 1.05;

/** A record by days, or by longer bars. `lows` and `highs` are the extremes of each return while it built up. */
export interface PeriodRecord {
  returns: Float64Array;
  lows: Float64Array;
  highs: Float64Array;
  perYear: number;
  bars: number;
  compound: boolean;
}

/**
 * The standard deviation of a sum of `steps` about a mean that was measured on `known`, for steps of deviation 1, with the head start.
 * Without that it is sqrt(steps + steps² / known): the future's own noise, and the mean's error at every step.
 */
function spreadAfter(steps: number, known: number, perYear: number): number {
  const stretch = 1 + steps / known;
  return stretch * Math.sqrt(steps / stretch + (HEAD_START * perYear) / (1 + perYear / known));
}

/** From overlapping sums of `block` returns, which counts their serial correlation. */
function longRunDeviation(returns: Float64Array, centre: number, block: number): number {
  const count = returns.length;
  let [sum, squares] = [0, 0];
  for (let at = 0; at < count; at++) {
    sum += returns[at] - (at >= block ? returns[at - block] : centre);
    if (at >= block - 1) squares += sum * sum;
  }
  return Math.sqrt((squares * count) / (block * (count - block + 1) * (count - block)));
}

/**
 * A studentised stationary bootstrap. Each resample is a record and the year after it, and tells how far that year strayed from
 * what that record predicted. So the reach counts fat tails, skew, volatile spells, and the error of the deviation too.
 */
export function expectationOfPeriods(record: PeriodRecord, resamples = RESAMPLES): Expectation | null {
  const { returns, lows, highs, perYear, bars, compound } = record;
  const count = returns.length;
  if (returns.filter(Boolean).length < FEWEST_DAYS) return null;
  const [centre, block] = [mean(returns), Math.ceil(Math.cbrt(count))];
  const deviation = longRunDeviation(returns, centre, block);
  if (!(deviation > 0)) return null;

  const random = new Random(1);
  let from = 0;
  const next = (isFirst: boolean): number =>
    (from = isFirst || random.uniform() * block < 1 ? Math.floor(random.uniform() * count) : (from + 1) % count);
  const spreads = Float64Array.from({ length: Math.ceil(perYear) }, (_, at) => spreadAfter(at + 1, count, perYear));
  const [past, falls, rises] = [count, resamples, resamples].map((length) => new Float64Array(length));
  for (let resample = 0; resample < resamples; resample++) {
    for (let at = 0; at < count; at++) past[at] = returns[next(at === 0)];
    const drift = mean(past);
    const scale = longRunDeviation(past, drift, block) || deviation;
    for (let at = 0, gap = 0; at < spreads.length; at++) {
      const period = next(at === 0);
      gap -= drift;
      falls[resample] = Math.max(falls[resample], -(gap + lows[period]) / (scale * spreads[at]));
      rises[resample] = Math.max(rises[resample], (gap + highs[period]) / (scale * spreads[at]));
      gap += returns[period];
    }
  }
  // Blocks from one short record vary less than new bars would.
  const widening = REGIME_MARGIN * (1 + (2 * block) / count);
  const [below, above] = [falls, rises].map(
    (reaches) => widening * reaches.sort()[Math.floor((1 - EXIT_RATE / 2) * resamples)],
  );
  const barsPerPeriod = bars / count;
  return {
    ...{ bars, barsPerYear: perYear * barsPerPeriod, below, above, compound },
    mean: centre / barsPerPeriod,
    deviation: deviation / Math.sqrt(barsPerPeriod),
  };
}

type Traded = Pick<OutOfSampleRecord, 'market' | 'accounting' | 'positions' | 'rows'>;

export function expectationOfRecord(
  { market, accounting, positions, rows }: Traded,
  resamples = RESAMPLES,
): Expectation | null {
  const ledger = runLedger(market, accounting, positions, rows);
  if (ledger.ruinedAt !== null) return null;
  const { capital, compound = false } = accounting;
  const { returns, lastRows, perYear } = periodReturns(market, accounting, ledger);
  const [lows, highs] = [returns.slice(), returns.slice()];
  for (let period = 0, row = rows.start; period < lastRows.length; period++) {
    const before = ledger.equity[row - rows.start - 1] ?? capital;
    for (; row <= lastRows[period]; row++) {
      const equity = ledger.equity[row - rows.start];
      const sofar = compound ? Math.log(equity / before) : (equity - before) / capital;
      [lows[period], highs[period]] = [Math.min(lows[period], sofar), Math.max(highs[period], sofar)];
    }
  }
  return expectationOfPeriods({ returns, lows, highs, perYear, bars: rows.end - rows.start, compound }, resamples);
}

/** Null if no bars are out of sample, if the account was ruined on them, or if they have under 20 days with a result. */
export const expectationOf = ({ records: [own] }: BacktestResult): Expectation | null =>
  own && expectationOfRecord(own);

/** Where the cumulative net profit should lie after so many bars. */
export function expectedRange(expectation: Expectation, bars: number): ExpectedRange {
  const { below, above, compound } = expectation;
  const drift = expectation.mean * bars;
  const spread = expectation.deviation * spreadAfter(bars, expectation.bars, expectation.barsPerYear);
  const asProfit = (sum: number): number => (compound ? Math.expm1(sum) : Math.max(-1, sum));
  return { low: asProfit(drift - below * spread), middle: asProfit(drift), high: asProfit(drift + above * spread) };
}

export const outlookOf = (expectation: Expectation): Outlook =>
  [1, 3, 12].map((months) => ({ months, ...expectedRange(expectation, (expectation.barsPerYear * months) / 12) }));
