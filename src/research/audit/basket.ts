// The audit of a basket. Each member is audited by itself, and then all together. A fault counts by its part in the portfolio's profit.
import { symbolsOf } from '../../contract/datasets';
import type { AccountConfig } from '../../contract/results';
import { formatTime } from '../../contract/time';
import { type Audit, type Doubt, falsePrice } from '../../contract/verdict';
import { columnOf } from '../../market/basket';
import type { Basket, Market } from '../../market/bars';
import { upperMedian } from '../../market/median';
import type { Ledger } from '../../trading/ledger';
import { auditOf, falsePricesOf, sightOf, type Sources, weigh } from './audit';
import type { Fault } from './false-prices';
import { gainOf, SIGNIFICANT } from './fills';
import { MEDIAN_SIZE } from './foresight';
import { lagsBehindOthers } from './out-of-step';
import type { Part } from './parts';
import { pooledForesight } from './pooled-foresight';

type BasketRecord = Sources & { market: Market; accounting: AccountConfig; positions: ArrayLike<number> };

/** Among a hundred members, some look doubtful by chance. A kind of fault counts from this part of the profit on. */
const MATERIAL = { doubt: 0.25, decisive: 0.5, jumps: 0.1, pooledLeak: 0.1 };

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

/** One wrong price can make or lose more than all the sound ones, and then needs no statistics. */
function weighLone(gain: number, { equity, netProfit }: Ledger): Omit<Doubt, 'cause'> | null {
  const sizes = equity
    .subarray(1)
    .map((next, i) => Math.abs(next - equity[i]))
    .filter(Boolean);
  // By the median, so that the wrong price does not raise it.
  const luck = sizes.length > 0 ? (upperMedian(sizes) / MEDIAN_SIZE) * Math.sqrt(sizes.length) : Infinity;
  if (Math.abs(gain) < Math.max(luck, MATERIAL.doubt * Math.abs(netProfit))) return null;
  return { gain, decisive: Math.abs(gain) >= MATERIAL.decisive * Math.abs(netProfit) };
}

/** A wrong price or two in each member proves nothing there. What they gain on one row counts as one event. */
function pooledFalsePrices(
  parts: Part[],
  faults: Fault[][],
  record: BasketRecord,
  ledger: Ledger,
  recordZ: number,
): Doubt[] {
  const names = symbolsOf(record.dataset);
  return falsePrice.options.flatMap((kind): Doubt[] => {
    const byRow = new Map<number, number>();
    const byMember = parts.map(({ fills, rowOf, member }, index) => {
      let gain = 0;
      for (const fault of faults[index].filter((one) => one.kind === kind && !one.isFaint)) {
        for (const [bar, own] of fills.gainsWithin(fault)) {
          byRow.set(rowOf(bar), (byRow.get(rowOf(bar)) ?? 0) + own);
          gain += own;
        }
      }
      return { symbol: names[member], gain };
    });
    const total = gainOf(byRow.values());
    const weight = weigh(total, ledger.netProfit, recordZ) ?? (kind === 'spikes' && weighLone(total.money, ledger));
    if (!weight) return [];
    const first = formatTime(record.market.bars.time[[...byRow.keys()].reduce((a, b) => Math.min(a, b))]);
    const gainers = byMember
      .filter(({ gain }) => gain / total.money > 0)
      .sort((a, b) => Math.abs(b.gain) - Math.abs(a.gain));
    const cause = { code: 'false-prices', kind, first, count: byRow.size } as const;
    return [{ cause, ...weight, symbols: gainers.map(({ symbol }) => symbol) }];
  });
}

/** A member's positions at its own bars, before an allocation blurs them. */
const positionsOf = ({ market, positions }: BasketRecord, { member }: Part) =>
  columnOf(market.basket as Basket, positions as Float32Array, member);

function pooledLeaks(parts: Part[], record: BasketRecord, { rows, netProfit }: Ledger): Doubt[] {
  const { inputs, accounting, dataset } = record;
  // A simulated basket may hold any edge that was planted in it.
  if (dataset.simulated || netProfit <= 0) return [];
  const columns = inputs === 'file' ? [undefined] : inputs;
  const delay = accounting.portfolio?.fillsAtNextClose ? 1 : parts[0].fills.delay;
  return columns.flatMap((column): Doubt[] => {
    const seriesOf = (part: Part) =>
      column === undefined ? positionsOf(record, part) : (part.fills.path.market.bars.columns.get(column) ?? []);
    const search = { delay, searches: columns.length, eitherWay: column !== undefined };
    const found = pooledForesight(parts, rows, seriesOf, search);
    if (!found) return [];
    const gain = parts.reduce((sum, { fills }) => sum + fills.gainOver(found.bars), 0);
    const sight = sightOf(found, parts[0].fills.path);
    const cause: Doubt['cause'] =
      column === undefined ? { code: 'foresight', ...sight } : { code: 'leaking-column', column, ...sight };
    return gain >= MATERIAL.pooledLeak * netProfit ? [{ cause, gain, decisive: true }] : [];
  });
}

function membersOutOfStep(parts: Part[], { market, dataset }: BasketRecord, { rows, netProfit }: Ledger): Doubt[] {
  const names = symbolsOf(dataset);
  const found = lagsBehindOthers(parts, rows, market.interval).flatMap((lag, index) => {
    if (!lag) return [];
    const { fills, member } = parts[index];
    const cause = { code: 'out-of-step', ...sightOf(lag, fills.path) } as const;
    return [{ cause, gain: fills.gainOver(lag.bars), decisive: true, symbol: names[member] }];
  });
  return found.length > 0 ? merged(found, netProfit) : [];
}

export function auditOfBasket(parts: Part[], record: BasketRecord, ledger: Ledger, recordZ: number): Audit {
  const { members = [], simulated } = record.dataset;
  const faults = parts.map(({ fills }) => falsePricesOf(fills, record));
  const audits = parts.map((part, index) => {
    const own = { ...record, dataset: { ...members[part.member], simulated }, positions: positionsOf(record, part) };
    return auditOf(part.fills, own, recordZ, faults[index]);
  });
  const kinds = new Map<string, (Doubt & { symbol: string })[]>();
  audits.forEach(({ doubts }, index) => {
    const symbol = members[parts[index].member].name;
    for (const doubt of doubts) kinds.set(kindOf(doubt), [...(kinds.get(kindOf(doubt)) ?? []), { ...doubt, symbol }]);
  });
  const spreads = audits.flatMap(({ spread }) => spread ?? []);
  const total = (figure: 'cost' | 'charged'): number => spreads.reduce((sum, spread) => sum + spread[figure], 0);
  let doubts = [...kinds.values()].flatMap((found) => merged(found, ledger.netProfit));
  const together = [
    () => pooledFalsePrices(parts, faults, record, ledger, recordZ),
    () => (recordZ > SIGNIFICANT ? membersOutOfStep(parts, record, ledger) : []),
    () => pooledLeaks(parts, record, ledger),
  ];
  for (const search of together) {
    if (doubts.some(({ decisive }) => decisive)) break;
    // All the members together tell more of a fault than those in which it could be proved.
    const found = search();
    doubts = [...found, ...doubts.filter((doubt) => !found.map(kindOf).includes(kindOf(doubt)))];
  }
  return {
    ...audits[0],
    doubts,
    spread: spreads[0] && { columns: spreads[0].columns, cost: total('cost'), charged: total('charged') },
  };
}
