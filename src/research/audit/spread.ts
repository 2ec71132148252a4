// A result that an earlier release stored paid no spread, though its dataset may tell one.
import { quotesCharged } from '../../contract/quotes';
import type { Audit } from '../../contract/verdict';
import { runTotals } from '../../trading/ledger';
import type { Fills } from './fills';

/** What the spread would have cost these fills, beside what they paid in its place. */
export function unpaidSpread({ path, config, ledger }: Fills, positions: ArrayLike<number>): Audit['spread'] {
  const { market } = path;
  if (!market.quotes || config.quotes?.columns.length) return undefined;
  const quotes = quotesCharged({ instrument: market.instrument, columns: [...market.bars.columns.keys()] });
  const { spread: cost } = runTotals(market, { ...config, quotes }, positions, ledger.rows);
  return { columns: quotes?.columns ?? [], cost, charged: ledger.slippage + ledger.spread };
}
