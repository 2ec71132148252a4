import { type AccountConfig, withCosts } from '../contract/results';
import { HOUR } from '../contract/time';
import { type Audit, type Evidence, isBeyondBelief, LATE_TICKS } from '../contract/verdict';
import { widthOf } from '../market/basket';
import type { Market } from '../market/bars';
import { periodsOf } from '../market/calendar';
import { describeRows, type Rows } from '../market/ranges';
import { areCostsAssumed } from '../simulation/cost-warnings';
import { type Ledger, runLedger, runTotals } from '../trading/ledger';
import { periodReturns } from '../trading/metrics';
import { withGivenWeights } from '../trading/portfolio/ledger';
import { jumpedStops } from '../trading/stop-fills';
import { auditOf, type Sources } from './audit/audit';
import { auditOfBasket } from './audit/basket';
import { type Fills, gainOf } from './audit/fills';
import { fragileAfter } from './audit/fragility';
import { type Part, partsOf } from './audit/parts';
import { unsettledJumps } from './audit/jumps';
import { capacityOf } from './capacity';
import { mirroredLedger, permutedProfits } from './permutation';
import { bootstrapSharpe, momentsOf } from './statistics';

const COST_MULTIPLES = [0, 0.5, 1, 1.5, 2, 3, 4];
/** With fewer periods, resampling them says nothing. */
const FEWEST_TO_RESAMPLE = 10;

/** A rebate shrinks as costs grow: doubling it would flatter. */
function atMultiple(config: AccountConfig, multiple: number): AccountConfig {
  return withCosts(config, (own) => {
    const scaled = Object.entries(own.costs).map(([name, cost = 0]) => [name, cost + (multiple - 1) * Math.abs(cost)]);
    return { ...own, costs: Object.fromEntries(scaled), quotes: own.quotes && { ...own.quotes, multiple } };
  });
}

/** The returns of each period, up to the one in which the account was ruined, and how many there were in all. */
export function solventReturns(market: Market, config: AccountConfig, ledger: Ledger) {
  const { returns, lastRows, perYear } = periodReturns(market, config, ledger);
  const ruin = lastRows.findIndex((row) => row >= (ledger.ruinedAt ?? Infinity));
  return { returns: ruin < 0 ? returns : returns.slice(0, ruin + 1), periods: returns.length, perYear };
}

/** Ticks, or bars so thin that most have a single price. */
function areTrades({ path: { market, rows } }: Fills): boolean {
  const [
    {
      bars: { high, low },
      interval,
    },
    { start, end },
  ] = [market, rows];
  let single = 0;
  for (let bar = start; bar < end; bar++) single += Number(high[bar] === low[bar]);
  return interval === null || (interval < HOUR && single > (end - start) / 2);
}

/** A day with no position is no evidence, so it is left out. */
function exposedReturns(market: Market, config: AccountConfig, ledger: Ledger) {
  const { returns, perYear } = solventReturns(market, config, ledger);
  const { lastRows } = periodsOf(market, ledger.rows);
  const isExposed = (period: number): boolean => {
    const [first, last] = [lastRows[period - 1] + 1 || ledger.rows.start, lastRows[period]];
    return (
      returns[period] !== 0 ||
      ledger.exposed.subarray(first - ledger.rows.start, last + 1 - ledger.rows.start).some(Boolean)
    );
  };
  const exposed = [...returns.keys()].filter(isExposed);
  const span = exposed[exposed.length - 1] + 1 - exposed[0];
  return {
    returns: Float64Array.from(exposed, (period) => returns[period]),
    perYear: exposed.length > 0 ? (perYear * exposed.length) / span : perYear,
  };
}

/** A record of positions, with all that it rests on. */
export interface PositionRecord extends Sources {
  market: Market;
  accounting: AccountConfig;
  /** A row a bar of the market. */
  positions: ArrayLike<number>;
  /** Out of sample, and not empty. */
  rows: Rows;
  /** All that could have been judged, where a user chose `rows` from it. */
  within?: Rows | null;
}

function audit(record: PositionRecord, ledger: Ledger, parts: Part[], returns: Float64Array): Audit {
  const { z } = gainOf(returns);
  return record.market.basket ? auditOfBasket(parts, record, ledger, z) : auditOf(parts[0].fills, record, z);
}

/** Clears most records for far less than their evidence costs. */
export function mayBeSuspect(record: PositionRecord, ledger: Ledger): boolean {
  const parts = partsOf(record.market, record.accounting, ledger);
  // A loss or a single trade that read no column is checked only for jumps.
  const isPlain = record.inputs.length === 0 && (ledger.netProfit <= 0 || ledger.trades.length <= 1);
  if (isPlain && !record.market.basket) return unsettledJumps(record.dataset, parts[0].fills).rows.length > 0;
  const { returns, perYear } = exposedReturns(record.market, record.accounting, ledger);
  const sharpe = (momentsOf(returns)?.sharpe ?? 0) * Math.sqrt(perYear);
  const { doubts } = audit(record, ledger, parts, returns);
  return isBeyondBelief(sharpe, Infinity) || doubts.some(({ decisive }) => decisive);
}

export function gatherEvidence(
  record: PositionRecord,
  ledger = runLedger(record.market, record.accounting, record.positions, record.rows),
): Evidence {
  const { market, rows } = record;
  // A basket's weights are made once, and then traded late or at other costs.
  const [config, positions] = [withGivenWeights(record.accounting), ledger.portfolio?.weights ?? record.positions];
  const [within, width] = [record.within ?? rows, widthOf(market)];
  const parts = partsOf(market, config, ledger);
  const { returns, perYear } = exposedReturns(market, config, ledger);
  const moments = momentsOf(returns);
  const interval = moments && returns.length >= FEWEST_TO_RESAMPLE ? bootstrapSharpe(returns) : null;
  const profitLateBy = (bars: number): number => {
    const late = new Float64Array(width * rows.end);
    for (let at = width * (rows.start + bars); at < late.length; at++) late[at] = positions[at - width * bars];
    return runTotals(market, config, late, rows).netProfit;
  };
  const jumped = jumpedStops(market, config, ledger);
  const isCut = within.start < rows.start || within.end > rows.end;
  const uncut =
    isCut && exposedReturns(market, config, runLedger(market, record.accounting, record.positions, within)).returns;

  return {
    ...(uncut && { uncut: { periods: uncut.length, moments: momentsOf(uncut) } }),
    ...(parts.some(({ fills }) => areTrades(fills)) && { lateTicksProfit: Math.min(...LATE_TICKS.map(profitLateBy)) }),
    ...(jumped && { stopsAtCloseProfit: ledger.netProfit - jumped.gain }),
    range: describeRows(market, rows),
    periods: returns.length,
    periodsPerYear: perYear,
    trades: ledger.trades.length,
    netProfit: ledger.netProfit,
    ruined: ledger.ruinedAt !== null,
    costsAssumed: areCostsAssumed(market, config, rows),
    moments,
    sharpeInterval: interval && { low: interval.low * Math.sqrt(perYear), high: interval.high * Math.sqrt(perYear) },
    shifted: permutedProfits(parts, ledger, mirroredLedger({ market, accounting: config, positions, rows })),
    lateProfit: profitLateBy(1),
    profitByCost: COST_MULTIPLES.map((multiple) => ({
      multiple,
      netProfit:
        multiple === 1 ? ledger.netProfit : runTotals(market, atMultiple(config, multiple), positions, rows).netProfit,
    })),
    capacity: capacityOf({ market, config, positions }, ledger, parts, record.dataset.simulated),
    audit: {
      ...audit(record, ledger, parts, returns),
      fragileAfter: gainOf(returns).z > 1 ? fragileAfter(parts, rows, record.inputs.length === 0) : undefined,
    },
  };
}
