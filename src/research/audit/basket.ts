// The audit of a basket. Each member is audited by itself, and a fault counts by its part in the portfolio's profit.
import type { Audit, Doubt } from '../../contract/verdict';
import type { Market } from '../../market/bars';
import type { Ledger } from '../../trading/ledger';
import { auditOf, type Sources } from './audit';
import { type Part, weightsOfPart } from './parts';

/** Among a hundred members, some look doubtful by chance. A kind of fault counts from this part of the profit on. */
const MATERIAL = { doubt: 0.25, decisive: 0.5, jumps: 0.1 };

const kindOf = ({ cause }: Doubt): string =>
  [cause.code, 'column' in cause && cause.column, 'kind' in cause && cause.kind].join();

/** @param found one kind of doubt, in each member that has it */
function merged(found: (Doubt & { symbol: string })[], netProfit: number): Doubt[] {
  const isJump = found[0].cause.code === 'unsettled-jumps';
  const sum = (some: Doubt[]): number => some.reduce((total, { gain }) => total + gain, 0);
  const sorted = [...found].sort((a, b) => Math.abs(b.gain) - Math.abs(a.gain));
  const [gain, cause, symbols] = [sum(found), sorted[0].cause, sorted.map(({ symbol }) => symbol)];
  // A split that nobody adjusted for may take profit away as well as give it.
  if (isJump) {
    const decisive = gain !== 0 && Math.abs(gain) >= MATERIAL.decisive * Math.abs(netProfit - gain);
    return Math.abs(gain) > MATERIAL.jumps * Math.abs(netProfit) ? [{ cause, gain, decisive, symbols }] : [];
  }
  const decisive = sum(found.filter(({ decisive }) => decisive)) >= MATERIAL.decisive * netProfit;
  return netProfit > 0 && gain >= MATERIAL.doubt * netProfit ? [{ cause, gain, decisive, symbols }] : [];
}

export function auditOfBasket(
  parts: Part[],
  { market, ledger }: { market: Market; ledger: Ledger },
  sources: Sources,
  recordZ: number,
): Audit {
  const { members = [], simulated } = sources.dataset;
  const audits = parts.map((part) => {
    const own = { ...sources, dataset: { ...members[part.member], simulated } };
    return auditOf(part.fills, { ...own, positions: weightsOfPart(market, ledger, part) }, recordZ);
  });
  const kinds = new Map<string, (Doubt & { symbol: string })[]>();
  audits.forEach(({ doubts }, index) => {
    const symbol = members[parts[index].member].name;
    for (const doubt of doubts) kinds.set(kindOf(doubt), [...(kinds.get(kindOf(doubt)) ?? []), { ...doubt, symbol }]);
  });
  const spreads = audits.flatMap(({ spread }) => spread ?? []);
  const total = (figure: 'cost' | 'charged'): number => spreads.reduce((sum, spread) => sum + spread[figure], 0);
  return {
    ...audits[0],
    doubts: [...kinds.values()].flatMap((found) => merged(found, ledger.netProfit)),
    fragileAfter: undefined,
    spread: spreads[0] && { columns: spreads[0].columns, cost: total('cost'), charged: total('charged') },
  };
}
