// Money is counted in the currency that an instrument's prices are in, and is never converted.
import { COMMON_SETTINGS } from './settings';

/** The traded currencies, by roughly how many of each buy a dollar. */
const BY_SIZE = {
  1: 'USD EUR GBP CHF CAD AUD NZD SGD',
  10: 'SEK NOK DKK PLN CZK RON TRY ILS ZAR MXN BRL CNY CNH HKD TWD THB MYR AED SAR',
  100: 'JPY INR RUB HUF PHP',
  1000: 'KRW CLP COP ARS',
  10_000: 'IDR VND',
};
const SIZES = new Map(
  Object.entries(BY_SIZE).flatMap(([size, codes]) => codes.split(' ').map((code) => [code, Number(size)] as const)),
);

/** A coin is worth so much that the usual capital in it would be more than its market. */
const CAPITAL_IN_COINS: Record<string, number> = { BTC: 10, ETH: 100 };

const METALS = 'XAU|XAG|XPT|XPD';
const CURRENCY = [...SIZES.keys()].join('|');
const PAIRS = [
  '[A-Z0-9]{2,12}?[-_/]?(FDUSD|USDT|USDC)',
  // A broker may add a letter, as in EURUSDm.
  `(?:${CURRENCY}|${METALS}|BTC|XBT|ETH|XRP|SOL|LTC|BNB|ADA|DOGE)[-_/. ]?(${CURRENCY}|BTC|ETH)[A-Z]?`,
].map((pair) => new RegExp(`(?<![A-Z])${pair}(?![A-Z])`, 'i'));

// A T or a C after it makes the dollar a coin, and not a broker's letter.
const SPOT_FX = new RegExp(`(?<![A-Z])(?:${CURRENCY}|${METALS})[-_/. ]?(?!USD[TC])(?:${CURRENCY})[A-Z]?(?![A-Z])`, 'i');

/** Spot FX has no exchange, so its files count ticks or one broker's lots, and never the units that traded. */
export const namesSpotFx = (names: (string | undefined)[]): boolean => names.some((name) => SPOT_FX.test(name ?? ''));

/** The second half of the first pair that these names hold: JPY for "USDJPY_1h.csv". */
export function quoteCurrencyIn(names: (string | undefined)[]): string | undefined {
  const found = names.flatMap((name) => PAIRS.map((pair) => pair.exec(name ?? '')?.[1]));
  return found.find(Boolean)?.toUpperCase();
}

/** About as much money in any currency, so that one lot of a pair is about the capital. */
export const usualCapital = (currency: string): number =>
  CAPITAL_IN_COINS[currency.toUpperCase()] ??
  COMMON_SETTINGS.capital.default * (SIZES.get(currency.toUpperCase()) ?? 1);
