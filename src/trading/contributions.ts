import { type Contribution, type Contributions, NO_CLASS, totalOf } from '../contract/contributions';
import type { BasketMember } from '../contract/datasets';
import type { Basket, Market } from '../market/bars';
import { memberRows, type Rows } from '../market/ranges';
import { allCosts } from './costs';
import type { Ledger, PortfolioLedger } from './statement';

type Named = Pick<BasketMember, 'name' | 'class'>;

/** Each member's class, or null where none has one. */
export const classesOf = (members: Named[]): string[] | null =>
  members.some((member) => member.class) ? members.map((member) => member.class || NO_CLASS) : null;

/** The mean over some rows of each member's long weights, and of its short ones. A ruined portfolio wants nothing. */
export function meanWeights({ portfolio, ruinedAt }: Ledger, { start, end }: Rows) {
  const { weights, members } = portfolio as PortfolioLedger;
  const width = members.length;
  const [long, short] = [new Float64Array(width), new Float64Array(width)];
  for (let row = start, last = Math.min(end, ruinedAt ?? end); row < last; row++) {
    for (let member = 0; member < width; member++) {
      const weight = weights[row * width + member];
      if (weight > 0) long[member] += weight;
      else short[member] -= weight;
    }
  }
  return { long: long.map((sum) => sum / (end - start)), short: short.map((sum) => sum / (end - start)) };
}

/** The signed weight that each member has at one close. */
export function weightsAt(ledger: Ledger, row: number): Float64Array {
  const { long, short } = meanWeights(ledger, { start: row, end: row + 1 });
  return long.map((weight, member) => weight - short[member]);
}

const byProfit = (a: Contribution, b: Contribution): number => b.netProfit - a.netProfit;

/** Undefined for one instrument. */
export function contributionsOf(dataset: { members?: Named[] }, market: Market, ledger: Ledger) {
  const { portfolio, rows } = ledger;
  if (!portfolio || !dataset.members) return undefined;
  const [{ long, short }, latest] = [meanWeights(ledger, rows), weightsAt(ledger, rows.end - 1)];
  const classes = classesOf(dataset.members);
  const members = dataset.members.flatMap(({ name }, member): Contributions['members'] => {
    const [own, { start, end }] = [portfolio.members[member], memberRows(market.basket as Basket, member, rows)];
    if (start === end) return [];
    return [
      {
        ...{ symbol: name, ...(classes && { class: classes[member] }) },
        ...{ netProfit: own.netProfit, costs: allCosts(own), trades: own.trades },
        meanWeight: long[member] - short[member],
        meanGrossWeight: long[member] + short[member],
        latestWeight: latest[member],
      },
    ];
  });
  const byClass = [...new Set(members.flatMap((member) => member.class ?? []))].map((name) => {
    const own = members.filter((member) => member.class === name);
    return { class: name, members: own.length, ...totalOf(own) };
  });
  return { total: totalOf(members), classes: byClass.sort(byProfit), members: members.sort(byProfit) };
}
