import type { Accounting } from '../contract/results';
import type { Evidence } from '../contract/verdict';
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

/** The returns of each period, up to the one in which the account was ruined. */
export function solventReturns(market: Market, terms: Accounting, ledger: Ledger) {
  const { returns, lastRows, perYear } = periodReturns(market, terms, ledger);
  const ruin = lastRows.findIndex((row) => row >= (ledger.ruinedAt ?? Infinity));
  return {
    returns: ruin < 0 ? returns : returns.map((value, day) => (day < ruin ? value : day === ruin ? -1 : 0)),
    perYear,
  };
}

export function gatherEvidence(market: Market, terms: Accounting, positions: ArrayLike<number>, rows: Rows): Evidence {
  const ledger = runLedger(market, terms, positions, rows);
  const { returns, perYear } = solventReturns(market, terms, ledger);
  const moments = momentsOf(returns);
  const interval = moments && returns.length >= FEWEST_TO_RESAMPLE ? bootstrapSharpe(returns) : null;
  const late = new Float64Array(rows.end);
  for (let bar = rows.start + 1; bar < rows.end; bar++) late[bar] = positions[bar - 1];

  return {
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
      Math.ceil((rows.end - rows.start) / Math.max(1, returns.length - 1)),
    ),
    lateProfit: runLedger(market, terms, late, rows).netProfit,
    profitByCost: COST_MULTIPLES.map((multiple) => ({
      multiple,
      netProfit:
        multiple === 1 ? ledger.netProfit : runLedger(market, atMultiple(terms, multiple), positions, rows).netProfit,
    })),
  };
}
