import type { Accounting } from '../contract/results';
import { HOUR } from '../contract/time';
import { type Evidence, LATE_TICKS } from '../contract/verdict';
import type { Market } from '../market/bars';
import { describeRows, type Rows } from '../market/ranges';
import { type Ledger, runLedger } from '../trading/ledger';
import { periodReturns } from '../trading/metrics';
import { shiftedProfits } from './shifts';
import { bootstrapSharpe, momentsOf } from './statistics';

const COST_MULTIPLES = [0, 0.5, 1, 1.5, 2, 3, 4];
/** With fewer periods, resampling them says nothing. */
const FEWEST_TO_RESAMPLE = 10;

/** A rebate shrinks as costs grow: doubling it would flatter. */
function atMultiple(terms: Accounting, multiple: number): Accounting {
  const scaled = Object.entries(terms.costs).map(([name, cost]) => [name, cost + (multiple - 1) * Math.abs(cost)]);
  return { ...terms, costs: Object.fromEntries(scaled) };
}

/** The returns of each period, up to the one in which the account was ruined, and how many there were in all. */
export function solventReturns(market: Market, terms: Accounting, ledger: Ledger) {
  const { returns, lastRows, perYear } = periodReturns(market, terms, ledger);
  const ruin = lastRows.findIndex((row) => row >= (ledger.ruinedAt ?? Infinity));
  return { returns: ruin < 0 ? returns : returns.slice(0, ruin + 1).fill(-1, ruin), periods: returns.length, perYear };
}

/** Ticks, or bars so thin that most have a single price. */
function areTrades({ bars: { high, low }, interval }: Market, { start, end }: Rows): boolean {
  let single = 0;
  for (let bar = start; bar < end; bar++) single += Number(high[bar] === low[bar]);
  return interval === null || (interval < HOUR && single > (end - start) / 2);
}

/** @param within all that could have been judged */
export function gatherEvidence(
  market: Market,
  terms: Accounting,
  positions: ArrayLike<number>,
  rows: Rows,
  within = rows,
): Evidence {
  const ledger = runLedger(market, terms, positions, rows);
  const { returns, periods, perYear } = solventReturns(market, terms, ledger);
  const moments = momentsOf(returns);
  const interval = moments && returns.length >= FEWEST_TO_RESAMPLE ? bootstrapSharpe(returns) : null;
  const profitLateBy = (bars: number): number => {
    const late = new Float64Array(rows.end);
    for (let bar = rows.start + bars; bar < rows.end; bar++) late[bar] = positions[bar - bars];
    return runLedger(market, terms, late, rows).netProfit;
  };
  const isCut = within.start < rows.start || within.end > rows.end;
  const uncut = isCut && solventReturns(market, terms, runLedger(market, terms, positions, within)).returns;

  return {
    ...(uncut && { uncut: { periods: uncut.length, moments: momentsOf(uncut) } }),
    ...(areTrades(market, rows) && { lateTicksProfit: Math.min(...LATE_TICKS.map(profitLateBy)) }),
    range: describeRows(market, rows),
    periods: returns.length,
    periodsPerYear: perYear,
    trades: ledger.trades.length,
    netProfit: ledger.netProfit,
    ruined: ledger.ruinedAt !== null,
    costsAssumed: terms.assumed.length > 0,
    moments,
    sharpeInterval: interval && { low: interval.low * Math.sqrt(perYear), high: interval.high * Math.sqrt(perYear) },
    shifted: shiftedProfits(
      market,
      terms,
      positions,
      rows,
      Math.ceil((rows.end - rows.start) / Math.max(1, periods - 1)),
    ),
    lateProfit: profitLateBy(1),
    profitByCost: COST_MULTIPLES.map((multiple) => ({
      multiple,
      netProfit:
        multiple === 1 ? ledger.netProfit : runLedger(market, atMultiple(terms, multiple), positions, rows).netProfit,
    })),
  };
}
