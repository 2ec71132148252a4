// Yahoo's chart endpoint. It holds prices as they were traded, and serves them as Yahoo does: restated for splits, in 32 bits.
import { fromWallClock } from '../../../src/market/clock';
import { DAY_MS, HOUR_MS, MockMarket } from './exchange';
import { type Answer, MockSource } from './server';

export class MockShare {
  zone = 'America/New_York';
  currency = 'USD';
  type = 'EQUITY';
  /** In hours, on its own clock. */
  session = [9.5, 16];
  listed = '2023-01-02';
  /** New shares for each old one, by date. */
  splits: Record<string, number> = {};
  /** For one share as it was then, by ex-date. */
  dividends: Record<string, number> = {};
  /** These dates are sent with no prices. */
  holidays: string[] = [];

  constructor(readonly symbol: string) {}

  /** An hour of a trading date, which is given as its midnight in UTC. */
  at(date: number, hours: number): number {
    return fromWallClock(this.zone, 1000 * (date + hours * HOUR_MS)) / 1000;
  }

  /** How many shares one has become by a date. */
  sharesBy(date: number): number {
    return Object.entries(this.splits).reduce((count, [on, by]) => (Date.parse(on) <= date ? count * by : count), 1);
  }

  /** The bars of the sessions that have opened by `now`, as they were traded, each at its date's midnight in UTC. */
  traded(now: number): number[][] {
    const market = Object.assign(new MockMarket(this.symbol, this.currency), { listedAt: Date.parse(this.listed) });
    return market
      .between(DAY_MS, 0, now + DAY_MS, Infinity)
      .filter(([date]) => new Date(date).getUTCDay() % 6 !== 0 && this.at(date, this.session[0]) <= now)
      .filter(([date]) => !this.holidays.some((holiday) => Date.parse(holiday) === date))
      .map(([date, open, high, low, close, volume]) => {
        const last = this.at(date, this.session[1]) <= now ? close : open;
        const prices = [open, high, low, last].map((price) => Number(((4 * price) / this.sharesBy(date)).toFixed(2)));
        return [date, ...prices, Math.round(1000 * volume)];
      });
  }
}

export class MockYahoo extends MockSource {
  shares: MockShare[] = [];

  add(symbol: string, terms: Partial<MockShare> = {}): MockShare {
    this.shares.push(Object.assign(new MockShare(symbol), terms));
    return this.shares[this.shares.length - 1];
  }

  protected answer({ pathname, searchParams: query }: URL): Answer | undefined {
    const share = this.shares.find(({ symbol }) => pathname === `/v8/finance/chart/${encodeURIComponent(symbol)}`);
    const error = { code: 'Not Found', description: 'No data found, symbol may be delisted' };
    if (!share) return { status: 404, body: { chart: { result: null, error } } };
    const traded = share.traded(this.now);
    const [today] = traded[traded.length - 1];
    const opening = (date: number): number => share.at(date, share.session[0]) / 1000;
    const isAsked = (date: number): boolean =>
      date <= today && opening(date) >= Number(query.get('period1')) && opening(date) < Number(query.get('period2'));
    const later = (date: number): number => share.sharesBy(today) / share.sharesBy(date);
    const rows = [...traded, ...share.holidays.map((date) => [Date.parse(date)])]
      .filter(([date]) => isAsked(date))
      .sort(([a], [b]) => a - b);
    const prices = (cell: number) => rows.map((row) => (row[cell] ? Math.fround(row[cell] / later(row[0])) : null));
    const [open, high, low, close] = [1, 2, 3, 4].map(prices);
    const volume = rows.map((row) => (row[5] ? Math.round(row[5] * later(row[0])) : null));
    const events = (listed: Record<string, number>, fields: (value: number, date: number) => object) =>
      Object.fromEntries(
        Object.entries(listed)
          .map(([on, value]) => [Date.parse(on), value])
          .filter(([date]) => isAsked(date))
          .map(([date, value]) => [opening(date), { date: opening(date), ...fields(value, date) }]),
      );
    const period = {
      timezone: 'X',
      start: opening(today),
      end: share.at(today, share.session[1]) / 1000,
      gmtoffset: 0,
    };
    const meta = {
      ...{ currency: share.currency, symbol: share.symbol, exchangeName: 'X', instrumentType: share.type },
      ...{
        firstTradeDate: opening(traded[0][0]),
        regularMarketTime: Math.min(period.end, Math.floor(this.now / 1000)),
      },
      ...{ gmtoffset: 0, timezone: 'X', exchangeTimezoneName: share.zone, regularMarketPrice: close.at(-1) ?? 1 },
      ...{ priceHint: 2, currentTradingPeriod: { pre: period, regular: period, post: period } },
      ...{ dataGranularity: query.get('interval'), range: '', validRanges: ['1d', 'max'] },
    };
    const result =
      rows.length === 0
        ? { meta, indicators: { quote: [{}], adjclose: [{}] } }
        : {
            meta,
            timestamp: rows.map(([date]) => opening(date)),
            events: {
              dividends: events(share.dividends, (amount, date) => ({ amount: amount / later(date) })),
              splits: events(share.splits, (by) => {
                const [numerator, denominator] = by > 1 ? [by, 1] : [1, 1 / by];
                return { numerator, denominator, splitRatio: `${numerator}:${denominator}` };
              }),
            },
            indicators: { quote: [{ open, high, low, close, volume }], adjclose: [{ adjclose: close }] },
          };
    return { body: { chart: { result: [result], error: null } } };
  }
}
