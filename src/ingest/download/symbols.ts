// Which of an exchange's markets a typed symbol means.
import type { MarketInterface } from 'ccxt';
import { distance } from 'fastest-levenshtein';
import { UserError } from '../../contract/errors';
import type { SourceName } from '../../contract/sources';

/** As TradingView and some exchanges mark a perpetual future. */
const PERPETUAL = /(?:\.P|[-_]?PERP)$/;

const bare = (symbol: string): string => symbol.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '');
const pairOf = ({ base, quote }: MarketInterface): string => bare(`${base}${quote}`);
const symbolsOf = (markets: MarketInterface[]): string[] => markets.map(({ symbol }) => String(symbol));

/** By ccxt's symbol, or else by any usual spelling of it or of the exchange's own. */
export function marketsNamed(markets: MarketInterface[], typed: string): MarketInterface[] {
  const text = typed.toUpperCase();
  const [whole, stem] = [bare(text), bare(text.replace(PERPETUAL, ''))];
  // Where an exchange has both kinds, BTC/USDT is the spot market, whether it is listed or not.
  const meansSpot = text.includes('/') && markets.some(({ spot }) => spot);
  const ways: ((market: MarketInterface) => unknown)[] = [
    ({ symbol }) => symbol?.toUpperCase() === text,
    ({ id }) => id?.toUpperCase() === text,
    (market) =>
      (market.spot || (market.swap && !meansSpot)) &&
      [pairOf(market), bare(market.symbol ?? ''), bare(market.info?.altname ?? '')].includes(whole),
    (market) => market.swap && stem !== whole && pairOf(market) === stem,
  ];
  return ways.map((names) => markets.filter(names)).find(({ length }) => length > 0) ?? [];
}

/** Misspellings of it, or else the markets of a coin that was named alone. */
function nearest(markets: MarketInterface[], typed: string): string[] {
  const [text, coin] = [bare(typed.split(':')[0]), bare(typed.toUpperCase().replace(PERPETUAL, ''))];
  const miss = (market: MarketInterface): number => distance(pairOf(market), text);
  const misspelt = markets.filter((market) => miss(market) <= 2).sort((a, b) => miss(a) - miss(b));
  const ofCoin = markets.filter(({ base, quote }) => base === coin && quote?.startsWith('USD'));
  return symbolsOf([...new Set([...ofCoin, ...misspelt])].slice(0, 3));
}

export function marketMeant(source: SourceName, markets: MarketInterface[], symbol: string): MarketInterface {
  const named = marketsNamed(markets, symbol);
  if (named.length === 0)
    throw new UserError('source-unknown-symbol', { source, symbol, near: nearest(markets, symbol) });
  const fit = named.filter(({ spot, swap, linear }) => spot || (swap && linear));
  if (fit.length > 1) throw new UserError('source-ambiguous-symbol', { source, symbol, choices: symbolsOf(fit) });
  if (fit.length === 1) return fit[0];
  const [{ inverse, type }] = named;
  throw new UserError('source-unfit-symbol', { source, symbol, kind: inverse ? 'inverse contract' : String(type) });
}
