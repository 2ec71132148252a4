// How the exchanges differ, by their documentation and by what ccxt sends. Times here are ccxt's, in milliseconds.
import type { Exchange } from 'ccxt';
import type { SourceName } from '../../contract/sources';
import * as ccxt from './ccxt';

export type ExchangeName = Exclude<SourceName, 'yahoo'>;

/** A reply as it came. ccxt reads one of the wrong shape as an empty page, so the shape is checked apart. */
export interface Reply {
  result?: Record<string, unknown>;
  data?: unknown;
}

export interface Profile {
  create(): Exchange;
  /** It has no bars from before this date. */
  opened: string;
  pageSize: number;
  /** The key that every reply has, errors too. */
  envelope?: string;
  rowsIn(reply: Reply, marketId: string): unknown;
  /** What asks for bars that open before `to`. */
  barParams(from: number, to: number, barsAgo: number): object;
  /** It may send rows from outside the range that was asked for. */
  overshoots?: boolean;
  /** The last row of each reply is a bar that has not closed. */
  endsWithOpenBar?: boolean;
  /** Whether a row says of itself that its bar has not closed. */
  isUnconfirmed?(row: unknown): boolean;
  /** A fault of its own that comes with the status of a bad request. */
  passingFault?: RegExp;
  funding?: {
    pageSize: number;
    params(to: number): object;
    /** A limit of this endpoint that ccxt does not know: so many requests in so many milliseconds. */
    budget?: [requests: number, ms: number];
  };
}

const inclusiveEnd = (to: number) => ({ until: to - 1 });
const marketsOf = (...types: string[]) => ({ options: { fetchMarkets: { types } } });

const BINANCE = {
  opened: '2017-07-01',
  pageSize: 1000,
  rowsIn: (reply: Reply) => reply,
  barParams: (_: number, to: number) => inclusiveEnd(to),
};

export const PROFILES: Record<ExchangeName, Profile> = {
  binance: { ...BINANCE, create: () => new ccxt.binance(marketsOf('spot')) },
  binanceus: { ...BINANCE, create: () => new ccxt.binanceus(marketsOf('spot')) },
  binanceusdm: {
    ...BINANCE,
    create: () => new ccxt.binanceusdm(marketsOf('linear')),
    funding: { pageSize: 1000, params: inclusiveEnd, budget: [450, 300_000] },
  },
  bybit: {
    create: () => new ccxt.bybit(marketsOf('spot', 'linear')),
    opened: '2018-03-01',
    pageSize: 1000,
    envelope: 'retCode',
    rowsIn: ({ result }) => result?.list,
    barParams: (_, to) => inclusiveEnd(to),
    funding: { pageSize: 200, params: inclusiveEnd },
  },
  okx: {
    create: () => new ccxt.okx(marketsOf('spot', 'swap')),
    opened: '2017-01-01',
    pageSize: 300,
    envelope: 'code',
    rowsIn: ({ data }) => data,
    isUnconfirmed: (row) => Array.isArray(row) && row[8] === '0',
    passingFault: /"code":\s*"500(?:01|04|13|26)"/,
    // Its bounds are exclusive. Only the latest 1,440 bars are at the first endpoint, and ccxt would choose by the local clock.
    barParams: (_, to, barsAgo) => ({ until: to, type: barsAgo < 1000 ? 'Candles' : 'HistoryCandles' }),
    funding: { pageSize: 100, params: (to) => ({ after: to }) },
  },
  kraken: {
    create: () => new ccxt.kraken(),
    opened: '2013-09-01',
    // One reply holds all that it has.
    pageSize: Infinity,
    envelope: 'error',
    rowsIn: ({ result }, marketId) => result?.[marketId],
    barParams: () => ({}),
    overshoots: true,
    endsWithOpenBar: true,
  },
  coinbase: {
    create: () => new ccxt.coinbaseexchange({ has: { fetchCurrencies: false } }),
    opened: '2015-01-01',
    // It refuses a range that touches more than 300 bars.
    pageSize: 299,
    rowsIn: (reply) => reply,
    barParams: (from, to) => ({ until: Math.max(from + 1000, to - 1000) }),
    overshoots: true,
  },
};
