// Whether a record's fills fit in the market, and how much money it could trade.
import type { Evidence } from '../contract/verdict';
import type { Market } from '../market/bars';
import { reachesZero } from '../market/below-zero';
import { tradedVolume } from '../trading/impact';
import { runLedger } from '../trading/ledger';
import type { Fills } from './audit/fills';

/** Where none is stated. Studies of large orders find 0.5 to 1. */
const USUAL_IMPACT = 1;
/** Impact is measured at this part of its size, so that it cannot ruin the account or change what the account trades. */
const TRACE = 1e-6;

/** The part of its bar's volume that a fill takes: the median, by the value traded. */
function participationOf({ rows, sizes, path: { market, prices }, config }: Fills, volume: Float64Array): number {
  const fills = rows
    .map((row, fill) => {
      const units = Math.abs(sizes[fill]) / config.multiplier;
      return { value: units * prices[row], part: (units * (market.adjustment?.[row] ?? 1)) / volume[row] };
    })
    .filter(({ part }) => Number.isFinite(part))
    .sort((a, b) => a.part - b.part);
  let rest = fills.reduce((sum, { value }) => sum + value, 0) / 2;
  return fills.find(({ value }) => (rest -= value) <= 0)?.part ?? 0;
}

/** Undefined where the bars do not say how many units traded. A simulated volume counts only if impact is charged on it. */
export function capacityOf(
  market: Market,
  fills: Fills,
  positions: ArrayLike<number>,
  simulated: boolean,
): Evidence['capacity'] {
  const { config, ledger } = fills;
  const volume = simulated && !config.costs.impact ? null : tradedVolume(market);
  if (!volume) return undefined;
  const impact = config.costs.impact || USUAL_IMPACT;
  const found = { participation: participationOf(fills, volume), impact, currency: config.currency, capital: null };
  if (!config.costs.impact && (ledger.netProfit <= 0 || reachesZero(market.bars))) return found;

  // At k times the size, the profit before impact is k times as large, and the impact k^1.5 times.
  const traced = runLedger(
    market,
    { ...config, costs: { ...config.costs, impact: TRACE * impact } },
    positions,
    ledger.rows,
  );
  const [profit, paid] = [traced.netProfit + traced.impact, traced.impact / TRACE];
  return profit > 0 && paid > 0 ? { ...found, capital: config.capital * (profit / paid) ** 2 } : found;
}
