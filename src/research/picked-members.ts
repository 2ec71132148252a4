// Dropping the members that lost is one trial by the count, but it picks the best of all the lists that could have been made.
import { symbolKey } from '../contract/baskets';
import { symbolsOf } from '../contract/datasets';
import type { Ledger } from '../trading/ledger';
import { loggedMembers, logMembers, type ShownMembers } from '../workspace/member-log';
import type { Shown } from './trials';

type Profits = ShownMembers['profits'];

/** The z-score by which kept members must outrank dropped ones. */
const LEAST_Z = 2;
/** The fraction of the judged dates that a result must share to taint a list, and to clear it. */
const OVERLAP = { taints: 0.25, clears: 0.75 };

/** The Mann-Whitney z-score of the kept members' profits against the dropped members'. */
function leadOfKept(profits: Profits, symbols: Set<string>): number {
  const [kept, dropped] = [true, false].map((isKept) =>
    profits.flatMap(([symbol, profit]) => (profit !== null && symbols.has(symbol) === isKept ? [profit] : [])),
  );
  let lead = 0;
  for (const own of kept) for (const other of dropped) lead += Math.sign(own - other) / 2;
  return lead / Math.sqrt((kept.length * dropped.length * (kept.length + dropped.length + 1)) / 12) || 0;
}

/** The instruments that were tried one at a time, each at its best. */
function bestAlone(results: Profits[]): Profits {
  const best = new Map<string, number>();
  for (const [[symbol, profit]] of results.filter(({ length }) => length === 1))
    if (profit !== null) best.set(symbol, Math.max(profit, best.get(symbol) ?? profit));
  return [...best];
}

/** Whether a list keeps the better instruments of what was shown on its dates before it was. */
async function isPicked(workspace: string, { from, to, profits }: ShownMembers): Promise<boolean> {
  const kept = new Set(profits.map(([symbol]) => symbol));
  const earlier: Profits[] = [];
  for await (const shown of loggedMembers(workspace)) {
    const overlap = (Math.min(to, shown.to) - Math.max(from, shown.from)) / (to - from);
    const isOwnList = shown.profits.length === kept.size && shown.profits.every(([symbol]) => kept.has(symbol));
    if (isOwnList && shown.wasBlind && overlap >= OVERLAP.clears) return false;
    if (overlap >= OVERLAP.taints) earlier.push(shown.profits);
  }
  return [...earlier, bestAlone(earlier)].some((result) => leadOfKept(result, kept) > LEAST_Z);
}

/** Notes what each instrument made, and tells whether a basket's members were picked with hindsight. */
export async function noteMembers(workspace: string, { dataset, market, rows, accounting }: Shown, ledger: Ledger) {
  const { portfolio } = ledger;
  const symbols = (portfolio ? symbolsOf(dataset) : [dataset.name]).map(symbolKey);
  const [from, to] = [rows.start, rows.end - 1].map((row) => market.bars.time[row]);
  const profits: Profits = (portfolio?.members ?? [{ ...ledger, trades: ledger.trades.length }]).map(
    ({ trades, netProfit }, member) => [symbols[member], trades > 0 ? netProfit / accounting.capital : null],
  );
  const arePicked = portfolio !== undefined && (await isPicked(workspace, { from, to, profits }));
  // A trial that is logged already can be shown at other costs, even on a full or read-only disk.
  await logMembers(workspace, { from, to, profits, wasBlind: portfolio && !arePicked }).catch((error) =>
    error.syscall ? null : Promise.reject(error),
  );
  return { arePicked };
}
