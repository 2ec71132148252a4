// Whether a finding comes from the market, or from a fault that the audit knows.
import type { AccountConfig } from '../../contract/results';
import type { FindingDoubt } from '../../contract/scan';
import type { Market } from '../../market/bars';
import type { Sources } from '../audit/audit';
import { aroundRollover, type Fault, findFalsePrices } from '../audit/false-prices';
import { PricePath } from '../audit/foresight';
import { formulasWithHindsight, hindsightInColumn } from '../audit/hindsight';
import { findLeaks } from '../audit/leaks';
import type { ForwardReturns } from './forward-returns';
import type { Signal } from './predictive-test';

/** What a finding must keep of its `t`: with every fill a bar late, and with no fill at a false price. */
const LASTING = { fraction: 0.2, t: 2 };
const SOUND = { fraction: 0.5, t: 3 };

export interface Suspect {
  signal: Signal;
  horizon: number;
  t: number;
  /** The extra columns that its input reads. */
  columns: string[];
}

/** For each decision, the latest one that has been filled by then, if no fill is made at a false price. */
function waitingOut({ kind, starts, ends: given }: Fault, rows: Int32Array, delay: number): Int32Array {
  const ends = [...given];
  // One side of the market leaves the true price in one stretch, and comes back in the next.
  for (let at = ends.length - 2; kind === 'one-sided' && at >= 0; at--)
    if (starts[at + 1] <= ends[at]) ends[at] = Math.max(ends[at], ends[at + 1]);
  let stretch = -1;
  const filledAt = rows.map((row) => {
    while (starts[stretch + 1] <= row + delay) stretch++;
    return Math.max(row + delay, ends[stretch] ?? 0);
  });
  let filled = 0;
  return rows.map((row) => {
    while (filledAt[filled + 1] <= row + delay) filled++;
    return rows[filled];
  });
}

/** Looks at the prices once, and at each column once. */
export function doubter(
  market: Market,
  dataset: Sources['dataset'],
  fill: AccountConfig['fill'],
  forward: ForwardReturns,
) {
  const { simulated, leaks } = dataset;
  const { open, close } = market.bars;
  const delay = fill === 'close' ? 0 : 1;
  const path = new PricePath(market, delay ? open : close, { start: 0, end: close.length });
  const mayBeOneSided = !simulated && !market.quotes;
  const faults = [
    ...findFalsePrices(path, simulated, delay).map((fault) => ({ ...fault, least: SOUND })),
    // Nothing is known to be wrong there, so a finding that is only just one must not fail by that alone.
    ...(mayBeOneSided ? [{ ...aroundRollover(path), least: { ...SOUND, t: 0 } }] : []),
  ].map((fault) => ({ ...fault, rows: waitingOut(fault, forward.rows, delay) }));
  const aBarLate = forward.rows.map((row) => row - 1);

  const leaking = new Map<string, boolean>();
  function seesAhead(column: string): boolean {
    const found =
      leaking.get(column) ??
      ((!simulated && leaks?.includes(column)) ||
        findLeaks(market, [column], simulated).length > 0 ||
        hindsightInColumn(market, formulasWithHindsight(market), column, path.rows) !== null);
    leaking.set(column, found);
    return found;
  }

  return ({ signal, horizon, t, columns }: Suspect): FindingDoubt | null => {
    const column = columns.find(seesAhead);
    if (column !== undefined) return { code: 'look-ahead', column };
    const keeps = (least: typeof SOUND, rows: Int32Array): boolean =>
      Math.sign(t) * (signal.test({ ...forward, rows }, horizon)?.t ?? 0) >=
      Math.max(least.t, least.fraction * Math.abs(t));
    const fault = faults.find(({ throughout, least, rows }) => throughout || !keeps(least, rows));
    if (fault) return { code: 'false-prices', kind: fault.kind };
    return keeps(LASTING, aBarLate) ? null : { code: 'fragile' };
  };
}
