// The markets behind a mock exchange. Times are in milliseconds. A bar is a function of its time, so none is stored.
import { MockSource } from './server';

export const [MINUTE_MS, HOUR_MS, DAY_MS] = [60_000, 3_600_000, 86_400_000];

/** A time, the open, high, low and close, and the volume. */
export type Candle = number[];

export class MockMarket {
  listedAt = Date.parse('2024-01-01T00:00:00Z');
  /** Nothing traded from the first time until the second. */
  gaps: [number, number][] = [];
  /** Bars that take the place of the made-up ones, by their time: revisions, or a test's own prices. */
  readonly candles = new Map<number, Candle>();
  /** The time between payments of funding. */
  fundingEvery = 8 * HOUR_MS;
  private readonly seed: number;

  constructor(
    readonly base: string,
    readonly quote: string,
    readonly isPerpetual = false,
  ) {
    this.seed = 100 * [...base].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 1e6, Number(isPerpetual));
  }

  /** From 0 to 1. */
  private noise(time: number, salt: number): number {
    let bits = Math.imul(Math.floor(time / MINUTE_MS), 0x9e3779b1) ^ Math.imul(this.seed + salt, 0x7feb352d);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /** A random walk that can be read at any minute: each halving of a span of years moves its middle by chance. */
  private priceAt(time: number): number {
    const minute = Math.floor(time / MINUTE_MS);
    let level = 0;
    for (let span = 2 ** 22, depth = 20; span > 1; span /= 2, depth++) {
      const into = minute % span;
      level +=
        (Math.sqrt(span) * (this.noise((minute - into) * MINUTE_MS, depth) - 0.5) * Math.min(into, span - into)) / span;
    }
    return 100 * Math.exp(0.001 * level);
  }

  /** As it stands at `now`: one that is still open has only a part of its moves and its volume. */
  private candleAt(time: number, interval: number, now: number): Candle {
    const isClosed = time + interval <= now;
    const own = this.candles.get(time);
    if (own && isClosed) return own;
    const [open, close] = [time, Math.min(now, time + interval)].map((at) => this.priceAt(at));
    const [high, low] = [
      Math.max(open, close) + 0.05 * this.noise(time, 4),
      Math.min(open, close) - 0.05 * this.noise(time, 6),
    ];
    const volume = (1 + 50 * this.noise(time, 8)) * (isClosed ? 1 : 0.01);
    return [time, ...[open, high, low, close, volume].map((value) => Number(value.toFixed(3)))];
  }

  /** Those that open from `from` to `to`, both included, oldest first. The one that is open at `now` is among them. */
  between(interval: number, from: number, to: number, now: number): Candle[] {
    const candles = [];
    const start = Math.max(Math.ceil(from / interval), Math.floor(this.listedAt / interval)) * interval;
    for (let time = start; time <= Math.min(to, now); time += interval) {
      if (!this.gaps.some(([begins, ends]) => time >= begins && time + interval <= ends))
        candles.push(this.candleAt(time, interval, now));
    }
    return candles;
  }

  /** Times and rates, oldest first. */
  funding(from: number, to: number): number[][] {
    const rates = [];
    const { fundingEvery: every } = this;
    for (let time = Math.ceil(Math.max(from, this.listedAt + 1) / every) * every; time <= to; time += every)
      rates.push([time, Number((0.0004 * this.noise(time, 10) - 0.0001).toFixed(8))]);
    return rates;
  }
}

export abstract class MockExchange extends MockSource {
  abstract markets: MockMarket[];
  /** A server that sends fewer rows than its documentation says. */
  mostRows = Infinity;

  /** By ccxt's symbol, as BTC/USDT or BTC/USDT:USDT. */
  market(symbol: string): MockMarket {
    const name = ({ base, quote, isPerpetual }: MockMarket) => `${base}/${quote}${isPerpetual ? `:${quote}` : ''}`;
    return this.markets.find((market) => name(market) === symbol) as MockMarket;
  }

  /** What an exact download holds. */
  closed(symbol: string, interval: number, from = 0): Candle[] {
    return this.market(symbol).between(interval, from, this.now - interval, this.now);
  }

  protected oldest<Row>(rows: Row[], limit: number): Row[] {
    return rows.slice(0, Math.min(limit, this.mostRows));
  }

  /** Newest first. */
  protected newest<Row>(rows: Row[], limit: number): Row[] {
    return this.oldest(rows.toReversed(), limit);
  }
}
