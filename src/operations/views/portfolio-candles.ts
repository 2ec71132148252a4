// What a portfolio's chart has in place of prices: its exposure, and its weights in a few lanes.
import type { Candle, Lane } from '../../contract/chart';
import type { BasketMember } from '../../contract/datasets';
import type { Rows } from '../../market/ranges';
import type { BacktestResult } from '../../simulation/backtest';
import { classesOf, meanWeights } from '../../trading/contributions';
import type { Ledger, PortfolioLedger } from '../../trading/statement';

/** More could not be told apart. */
const MOST_LANES = 10;

/** What a weight of 1 stands for at this close. */
export const baseAt = ({ source: { accounting } }: BacktestResult, { rows, equity }: Ledger, row: number): number =>
  accounting.compound && equity[row - rows.start] > 0 ? equity[row - rows.start] : accounting.capital;

/** A lane for each class, or for each member of one. The smallest share the last. */
export function lanesOf({ source, headline }: BacktestResult, ofClass?: string): (Lane & { members: number[] })[] {
  const all = source.dataset.members as BasketMember[];
  const classes = classesOf(all);
  const isByClass = classes !== null && ofClass === undefined && new Set(classes).size > 1;
  const groups = new Map<string, number[]>();
  for (const [member, { name }] of all.entries()) {
    const label = isByClass ? classes[member] : name;
    if (ofClass === undefined || classes?.[member] === ofClass)
      groups.set(label, [...(groups.get(label) ?? []), member]);
  }
  const { long, short } = meanWeights(headline.ledgers.strategy, headline.range);
  const lanes = [...groups]
    .map(([label, members]) => ({
      label,
      members,
      size: members.reduce((sum, one) => sum + long[one] + short[one], 0),
    }))
    .sort((a, b) => b.size - a.size)
    .map(({ label, members }) => ({ label, members }));
  if (lanes.length <= MOST_LANES) return lanes;
  const others = lanes.splice(MOST_LANES - 1);
  return [...lanes, { label: `${others.length} others`, members: others.flatMap(({ members }) => members) }];
}

/** Means over the rows, which lie in one range. */
export function portfolioOver(
  result: BacktestResult,
  ledger: Ledger,
  rows: Rows,
  lanes: { members: number[] }[],
): Candle['portfolio'] {
  const { close } = result.market.bars;
  const { net: held } = ledger.portfolio as PortfolioLedger;
  let [gross, net] = [0, 0];
  for (let row = rows.start; row < rows.end; row++) {
    const [at, base] = [row - ledger.rows.start, baseAt(result, ledger, row) * (rows.end - rows.start)];
    gross += (ledger.units[at] * close[row] * result.source.accounting.multiplier) / base;
    net += held[at] / base;
  }
  const weights = meanWeights(ledger, rows);
  const [long, short] = [weights.long, weights.short].map((side) =>
    lanes.map(({ members }) => members.reduce((sum, member) => sum + side[member], 0)),
  );
  return { gross, net, long, short };
}

/** Each member's mean weight in each of so many equal parts of a range, by its symbol. */
export function weightHistory({ source }: BacktestResult, ledger: Ledger, most: number): [string, number[]][] {
  const { start, end } = ledger.rows;
  const count = Math.min(most, end - start);
  const edge = (part: number): number => start + Math.round((part * (end - start)) / count);
  const parts = Array.from({ length: count }, (_, part) =>
    meanWeights(ledger, { start: edge(part), end: edge(part + 1) }),
  );
  return (source.dataset.members as BasketMember[]).map(({ name }, member) => [
    name,
    parts.map(({ long, short }) => long[member] - short[member]),
  ]);
}
