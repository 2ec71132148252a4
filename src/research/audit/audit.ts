// Whether a record's profit came from the market, or from a fault in its prices or inputs.
import type { Dataset } from '../../contract/datasets';
import { formatTime } from '../../contract/time';
import { dateAt } from '../../contract/trading-dates';
import type { Audit, Doubt } from '../../contract/verdict';
import { isFlatThrough, missingExcursions } from './excursions';
import { type Fault, findFalsePrices } from './false-prices';
import { type Fills, type Gain, gainOf, SIGNIFICANT } from './fills';
import type { Foresight, PricePath } from './foresight';
import { findHindsight, formulasWithHindsight, hindsightInColumn } from './hindsight';
import { foreseenJumps, unsettledJumps } from './jumps';
import { findLeaks, foresightOfChanges } from './leaks';
import { unpaidSpread } from './spread';

export interface Sources {
  dataset: Pick<Dataset, 'simulated' | 'adjustments' | 'realJumps' | 'leaks' | 'members'>;
  /** The extra columns that a model reads; `file` for positions made elsewhere. */
  inputs: string[] | 'file';
  caveats?: Audit['caveats'];
}

/** Foresight this strong and long, but so many standard errors short of proof, as it is in a rule made on longer bars. */
const NEAR_MISS = { correlation: 0.45, bars: 5, lenience: 1.1 };

/** A fault counts by how much of the profit it gave, and how plainly the record sought it out. */
export function weigh({ money, z }: Gain, netProfit: number, recordZ: number): Omit<Doubt, 'cause'> | null {
  if (netProfit <= 0 || money < netProfit / 4 || z < 2 || recordZ < SIGNIFICANT) return null;
  return { gain: money, decisive: money >= netProfit / 2 && z >= 3 };
}

/** Where a fault is in every move, what the fills stood to gain by it is surer than what they did gain. */
function weighExpected({ rows, sizes, path, ledger }: Fills, moveAt: (row: number) => number, recordZ: number) {
  const gain = rows.reduce((sum, row, fill) => sum + sizes[fill] * path.prices[row] * moveAt(row), 0);
  return ledger.netProfit > 0 && gain > ledger.netProfit / 10 && recordZ > 1 ? { gain, decisive: false } : null;
}

export const sightOf = ({ bars, correlation }: Foresight, { market, step }: PricePath) => ({
  bars,
  ahead: bars * (market.interval ?? step),
  correlation: Math.abs(correlation),
});

function doubtsOfPrices(fills: Fills, { dataset }: Sources, faults: Fault[], recordZ: number): Doubt[] {
  const { path, ledger } = fills;
  const when = (row: number): string => formatTime(path.market.bars.time[row]);
  const doubts: Doubt[] = [];

  const jumps = unsettledJumps(dataset, fills);
  if (jumps.rows.length > 0) {
    const decisive = jumps.gain !== 0 && Math.abs(jumps.gain) >= Math.abs(ledger.netProfit - jumps.gain) / 2;
    const first = when(jumps.rows[0]);
    const date = dateAt(first, path.market.dateShift);
    const cause = { code: 'unsettled-jumps', first, date, count: jumps.rows.length } as const;
    doubts.push({ cause, gain: jumps.gain, decisive });
  }
  for (const { kind, throughout, isFaint, expectedMove, ...stretches } of faults) {
    const gain = gainOf(fills.gainsWithin(stretches).values());
    const weight = throughout
      ? { gain: gain.money, decisive: true }
      : (!isFaint && weigh(gain, ledger.netProfit, recordZ)) ||
        (expectedMove && weighExpected(fills, expectedMove, recordZ));
    const { starts } = stretches;
    if (weight)
      doubts.push({ cause: { code: 'false-prices', kind, first: when(starts[0]), count: starts.length }, ...weight });
  }
  const foreseen = dataset.simulated ? null : foreseenJumps(fills);
  const weight = foreseen && weigh(foreseen, ledger.netProfit, recordZ);
  if (weight) doubts.push({ cause: { code: 'foreseen-jumps' }, ...weight });
  return doubts;
}

/** How often chance should have passed a trade's worst loss, for a doubt and for a decisive one. */
const MISSING_LOSSES = { doubt: 4.4, decisive: 12 };

/** What was made elsewhere may have been made from the whole table at once. */
function doubtsOfHindsight(fills: Fills, { inputs }: Sources, positions: ArrayLike<number>): Doubt[] {
  const { market, rows } = fills.path;
  const formulas = formulasWithHindsight(market);
  const doubtOf = (found: ReturnType<typeof findHindsight>, column?: string): Doubt[] =>
    found ? [{ cause: { code: 'hindsight', column, ...found }, gain: fills.gainOver(found.bars), decisive: true }] : [];
  if (inputs !== 'file')
    return inputs.flatMap((column) => doubtOf(hindsightInColumn(market, formulas, column, rows), column));
  // A shift of one bar does not mend a formula that sees further.
  const shifted = (bars: number) => findHindsight(formulas, (row) => positions[row + bars], rows);
  const found = doubtOf(shifted(0) ?? shifted(1));
  if (found.length > 0) return found;
  const { limit, expected } = missingExcursions(fills);
  const cause = { code: 'missing-losses', limit, expected } as const;
  const decisive = expected > MISSING_LOSSES.decisive;
  return expected > MISSING_LOSSES.doubt && isFlatThrough(fills, limit)
    ? [{ cause, gain: fills.ledger.netProfit, decisive }]
    : [];
}

/** The last net: whatever the cause, trades that are in profit at once, time after time, knew something. */
function doubtsOfTrades(fills: Fills, { dataset: { simulated }, inputs }: Sources, recordZ: number): Doubt[] {
  const { netProfit } = fills.ledger;
  // Built-in features cannot see ahead, so on a simulated market a model's foresight is the edge that was planted.
  if (netProfit <= 0 || (simulated && inputs.length === 0)) return [];
  const { all, exits, afterPause } = fills.calls;
  const search = (lenience: number) =>
    foresightOfChanges(fills.path, all, { simulated, eitherWay: false, lenience }, [exits, afterPause]);
  const plain = search(0);
  // Where look-ahead is possible, a near miss does not condemn a record, but it does keep it from being an edge.
  const found = plain ?? (inputs.length > 0 && recordZ > SIGNIFICANT ? search(NEAR_MISS.lenience) : null);
  if (!found || (!plain && (found.correlation < NEAR_MISS.correlation || found.bars < NEAR_MISS.bars))) return [];
  const gain = fills.gainOver(found.bars);
  const cause = { code: 'foresight', ...sightOf(found, fills.path) } as const;
  return gain < netProfit / 4 ? [] : [{ cause, gain, decisive: plain !== null }];
}

export const falsePricesOf = ({ path, delay, ledger }: Fills, { dataset }: Sources): Fault[] =>
  ledger.trades.length === 0 ? [] : findFalsePrices(path, dataset.simulated, delay);

/** @param recordZ by how many standard errors the record's mean return is above zero */
export function auditOf(
  fills: Fills,
  sources: Sources & { positions: ArrayLike<number> },
  recordZ: number,
  faults = falsePricesOf(fills, sources),
): Audit {
  const { dataset, inputs, caveats = [] } = sources;
  const { path, ledger } = fills;
  const columns = inputs === 'file' ? [] : inputs;
  const known = { simulated: dataset.simulated, restsOn: { columns, file: inputs === 'file' }, caveats };
  if (ledger.trades.length === 0) return { ...known, doubts: [] };

  const leaks = findLeaks(path.market, columns, dataset.simulated, dataset.simulated ? [] : dataset.leaks).map(
    ({ column, ...found }): Doubt => {
      const cause = { code: 'leaking-column', column, ...sightOf(found, path) } as const;
      return { cause, gain: fills.gainOver(found.bars), decisive: true };
    },
  );
  const doubts = [...leaks, ...doubtsOfPrices(fills, sources, faults, recordZ)];
  if (!doubts.some(({ decisive }) => decisive)) doubts.push(...doubtsOfTrades(fills, sources, recordZ));
  if (!doubts.some(({ decisive }) => decisive) && inputs.length > 0 && recordZ > 1)
    doubts.push(...doubtsOfHindsight(fills, sources, sources.positions));
  return { ...known, doubts, spread: unpaidSpread(fills, sources.positions) };
}
