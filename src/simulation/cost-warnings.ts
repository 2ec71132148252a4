// What a reader must know of a result's costs and sizing.
import { unfundedFraction } from '../contract/instrument';
import { message, type Message } from '../contract/messages';
import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { valueOf } from '../trading/costs';
import { membersIn } from '../trading/portfolio/portfolio';
import type { Ledger } from '../trading/ledger';
import { lotShortfall, roundedAway } from '../trading/lots';

/** Empty where the spread is paid, or where nothing says that there is one. */
export function spreadWarnings(market: Market, config: AccountConfig): Message[] {
  const { quotes, costs } = config;
  if (market.basket) {
    const all = membersIn(market, config, { start: 0, end: market.bars.time.length });
    return all.flatMap((own) => spreadWarnings(own.market, own.config)).slice(0, 1);
  }
  if (!quotes || costs.spread !== undefined) return [];
  if (quotes.columns.length === 0) return [message('spread-needed', { side: quotes.side })];
  return market.quotes ? [] : [message('spread-not-charged', { columns: quotes.columns })];
}

/** Whether a result on these rows rests on a cost that is a guess, or that it could not pay. */
export function areCostsAssumed(market: Market, config: AccountConfig, { start, end }: Rows): boolean {
  if (market.basket)
    return membersIn(market, config, { start, end }).some((own) => areCostsAssumed(own.market, own.config, own.rows));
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

/** What a reader must know of any result on a basket. */
export function basketWarnings({ portfolio, currency }: AccountConfig, simulated: boolean, ledger?: Ledger): Message[] {
  if (!portfolio) return [];
  const { members } = portfolio;
  const foreign = members.filter((member) => member.currency !== currency);
  const { weights, members: totals } = ledger?.portfolio ?? {};
  const isWanted = (member: number): boolean => {
    const { start = 0, end = 0 } = ledger?.rows ?? {};
    // An order of the last two rows has no time to be filled.
    for (let row = start; row < end - 2; row++) if (weights?.[row * members.length + member]) return true;
    return false;
  };
  const unfilled = members.filter(({ lot }, member) => lot && totals?.[member].trades === 0 && isWanted(member));
  const [others, small] = [foreign, unfilled].map((some) => some.map(({ symbol }) => symbol));
  return [
    ...(simulated ? [] : [message('survivors')]),
    ...(others.length > 0 ? [message('other-currencies', { currency, symbols: others })] : []),
    ...(small.length > 0 ? [message('members-under-one-lot', { symbols: small })] : []),
  ];
}
