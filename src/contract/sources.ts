// The services that bars can be downloaded from.
import { z } from 'zod';

export const sourceName = z.enum([
  'binance',
  'binanceusdm',
  'binanceus',
  'bybit',
  'okx',
  'kraken',
  'coinbase',
  'yahoo',
]);
export type SourceName = z.infer<typeof sourceName>;

interface Source {
  label: string;
  /** Symbols as it wants them written. */
  examples: string[];
  /** None is over a day: exchanges begin their weeks on different days. */
  intervals: string[];
  /** It serves only so many of the latest bars. */
  depth?: number;
}

const USUAL = ['1m', '3m', '5m', '15m', '30m', '1h', '2h', '4h', '6h', '12h', '1d'];
const OF_BINANCE = USUAL.toSpliced(USUAL.indexOf('12h'), 0, '8h');
const SPOT_AND_PERPETUAL = ['BTC/USDT', 'BTC/USDT:USDT'];

export const SOURCES: Record<SourceName, Source> = {
  binance: { label: 'Binance', examples: ['BTC/USDT', 'ETH/USDT'], intervals: OF_BINANCE },
  binanceusdm: { label: 'Binance USD-M', examples: ['BTC/USDT', 'ETH/USDT'], intervals: OF_BINANCE },
  binanceus: { label: 'Binance.US', examples: ['BTC/USDT', 'ETH/USDT'], intervals: OF_BINANCE },
  bybit: { label: 'Bybit', examples: SPOT_AND_PERPETUAL, intervals: USUAL },
  okx: { label: 'OKX', examples: SPOT_AND_PERPETUAL, intervals: USUAL },
  kraken: {
    label: 'Kraken',
    examples: ['BTC/USD', 'ETH/EUR'],
    intervals: ['1m', '5m', '15m', '30m', '1h', '4h', '1d'],
    depth: 720,
  },
  coinbase: { label: 'Coinbase', examples: ['BTC/USD', 'ETH/USD'], intervals: ['1m', '5m', '15m', '1h', '6h', '1d'] },
  yahoo: { label: 'Yahoo Finance', examples: ['SPY', 'VOD.L'], intervals: ['1d'] },
};

/** It is stored in a dataset's record, so it may hold no password. */
export const sourceAddress = z
  .string()
  .refine(
    (text) => /^https?:\/\/[^\s/?#@]+(?:\/[^\s?#]*)?$/i.test(text) && URL.canParse(text),
    'an address is written https://HOST or http://HOST:PORT, with no password and no query',
  );

/** Where an instrument's bars come from, so that more can be fetched. */
export const feed = z.object({
  source: sourceName,
  symbol: z.string(),
  /** In place of the source's own. */
  address: sourceAddress.optional(),
  /** The earliest time that was asked for, unless all history was. */
  from: z.number().optional(),
});
export type Feed = z.infer<typeof feed>;

/** Those of a dataset, or of a basket's members. It is empty if nothing was downloaded. */
export const feedsOf = (dataset: { feed?: Feed; members?: { feed?: Feed }[] }): Feed[] =>
  (dataset.members ?? [dataset]).flatMap((one) => one.feed ?? []);
