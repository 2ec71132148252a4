// Whether a record's fills fit in the market, and how much money it could trade.
import { type AccountConfig, withCosts } from '../contract/results';
import type { Evidence } from '../contract/verdict';
import type { Market } from '../market/bars';
import { reachesZero } from '../market/below-zero';
import { tradedVolume } from '../trading/impact';
import { type Ledger, runTotals } from '../trading/ledger';
import type { Fills } from './audit/fills';
import type { Part } from './audit/parts';

/** Where none is stated. Studies of large orders find 0.5 to 1. */
const USUAL_IMPACT = 1;
/** Impact is measured at this part of its size, so that it cannot ruin the account or change what the account trades. */
const TRACE = 1e-6;

/** Each fill's value, and its part of its bar's volume. */
function fillSizes({ rows, sizes, path: { market, prices }, config }: Fills, volume: Float64Array) {
  return rows.map((row, fill) => {
    const units = Math.abs(sizes[fill]) / config.multiplier;
    const value = units * Math.abs(prices[row]) * config.multiplier;
    return { value, part: (units * (market.adjustment?.[row] ?? 1)) / volume[row] };
  });
}

/** The part of its bar's volume that a fill takes: the median, by the value traded. */
function participationOf(all: ReturnType<typeof fillSizes>): number {
  const fills = all.filter(({ part }) => Number.isFinite(part)).sort((a, b) => a.part - b.part);
  let rest = fills.reduce((sum, { value }) => sum + value, 0) / 2;
  return fills.find(({ value }) => (rest -= value) <= 0)?.part ?? 0;
}

/** Undefined where the bars do not say how many units traded. A simulated volume counts only if impact is charged on it. */
export function capacityOf(
  { market, config, positions }: { market: Market; config: AccountConfig; positions: ArrayLike<number> },
  ledger: Ledger,
  parts: Part[],
  simulated: boolean,
): Evidence['capacity'] {
  if (simulated && !config.costs.impact) return undefined;
  const volumes = parts.map(({ fills }) => tradedVolume(fills.path.market));
  if (!volumes.some(Boolean)) return undefined;
  const sizes = volumes.flatMap((volume, part) => (volume ? fillSizes(parts[part].fills, volume) : []));
  const impact = config.costs.impact || USUAL_IMPACT;
  const found = { participation: participationOf(sizes), impact, currency: config.currency, capital: null };
  if (!config.costs.impact && (ledger.netProfit <= 0 || reachesZero(market.bars))) return found;

  // At k times the size, the profit before impact is k times as large, and the impact k^1.5 times.
  const traced = runTotals(
    market,
    withCosts(config, (own) => ({ ...own, costs: { ...own.costs, impact: TRACE * impact } })),
    positions,
    ledger.rows,
  );
  const [profit, paid] = [traced.netProfit + traced.impact, traced.impact / TRACE];
  return profit > 0 && paid > 0 ? { ...found, capital: config.capital * (profit / paid) ** 2 } : found;
}
