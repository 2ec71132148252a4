// What a reader must know of a result's costs and sizing.
import { unfundedFraction } from '../contract/instrument';
import { message, type Message } from '../contract/messages';
import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { valueOf } from '../trading/costs';
import type { Ledger } from '../trading/ledger';
import { lotShortfall, roundedAway } from '../trading/lots';

/** Empty where the spread is paid, or where nothing says that there is one. */
export function spreadWarnings(market: Market, { quotes, costs }: AccountConfig): Message[] {
  if (!quotes || costs.spread !== undefined) return [];
  if (quotes.columns.length === 0) return [message('spread-needed', { side: quotes.side })];
  return market.quotes ? [] : [message('spread-not-charged', { columns: quotes.columns })];
}

/** Whether a result on these rows rests on a cost that is a guess, or that it could not pay. */
export function areCostsAssumed(market: Market, config: AccountConfig, { start, end }: Rows): boolean {
  const [{ funding }, { time }] = [market.instrument, market.bars];
  const lacksFunding = funding !== undefined && unfundedFraction(funding, time[start], time[end - 1]) > 0.1;
  return config.assumed.length > 0 || spreadWarnings(market, config).length > 0 || lacksFunding;
}

/** Ruin at a high leverage is more often a mistake in units than a fact about the strategy. */
export function leverageWarnings({ bars, adjustment }: Market, config: AccountConfig, { ruinedAt }: Ledger): Message[] {
  const { quantity, capital, currency } = config;
  if (ruinedAt === null || quantity === null) return [];
  const value = valueOf(config, quantity, bars.close[ruinedAt] / (adjustment?.[ruinedAt] ?? 1));
  return value > 5 * capital ? [message('ruined-by-leverage', { value, capital, currency })] : [];
}

export function lotWarnings(
  market: Market,
  config: AccountConfig,
  positions: ArrayLike<number>,
  rows: Rows,
): Message[] {
  const shortfall = lotShortfall(market, config, rows);
  if (shortfall) return [message('capital-under-one-lot', shortfall)];
  const fraction = roundedAway(market, config, positions, rows);
  return fraction > 0.25 ? [message('positions-under-one-lot', { fraction })] : [];
}
