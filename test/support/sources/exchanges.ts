// The public endpoints of five exchanges, with the paths, bounds, limits, order and forms that their documentation gives.
import { DAY_MS, HOUR_MS, MINUTE_MS, MockExchange, MockMarket } from './exchange';
import type { Answer } from './server';

const texts = (values: number[]): string[] => values.map(String);
const numberIn = (query: URLSearchParams, key: string, absent: number): number => Number(query.get(key) ?? absent);
const lengthOf = (text: string | null): number => {
  const [, count, unit = ''] = /^(\d+)([mhd])(?:utc)?$/i.exec(text ?? '') ?? [];
  return Number(count) * ({ m: MINUTE_MS, h: HOUR_MS, d: DAY_MS }[unit.toLowerCase()] ?? NaN);
};
const spotAndPerpetual = (): MockMarket[] =>
  [false, true].flatMap((isPerpetual) =>
    ['BTC', 'ETH', 'SOL'].map((base) => new MockMarket(base, 'USDT', isPerpetual)),
  );

/** Spot at /api/v3 and USD-M at /fapi/v1. Bounds are inclusive, and a page is the oldest rows. */
export class MockBinance extends MockExchange {
  markets = spotAndPerpetual();

  protected answer({ pathname, searchParams: query }: URL): Answer | undefined {
    const [, api, endpoint] = /^\/(api\/v3|fapi\/v1)\/(\w+)$/.exec(pathname) ?? [];
    const markets = this.markets.filter(({ isPerpetual }) => isPerpetual === (api === 'fapi/v1'));
    if (endpoint === 'time') return { body: { serverTime: this.now } };
    if (endpoint === 'exchangeInfo') {
      const symbols = markets.map(({ base, quote, isPerpetual, listedAt }) => ({
        ...{ symbol: base + quote, status: 'TRADING', baseAsset: base, quoteAsset: quote },
        ...(isPerpetual && {
          contractType: 'PERPETUAL',
          deliveryDate: 4133404800000,
          onboardDate: listedAt,
          marginAsset: quote,
        }),
        filters: [
          { filterType: 'PRICE_FILTER', minPrice: '0.001', maxPrice: '1000000', tickSize: '0.001' },
          { filterType: 'LOT_SIZE', minQty: '0.001', maxQty: '9000', stepSize: isPerpetual ? '0.001' : '0.00001' },
        ],
      }));
      return { body: { timezone: 'UTC', serverTime: this.now, rateLimits: [], symbols } };
    }
    if (endpoint !== 'klines' && endpoint !== 'fundingRate') return;
    const market = markets.find(({ base, quote }) => base + quote === query.get('symbol'));
    if (!market) return { status: 400, body: { code: -1121, msg: 'Invalid symbol.' } };
    const [from, to] = [numberIn(query, 'startTime', 0), numberIn(query, 'endTime', this.now)];
    if (endpoint === 'fundingRate') {
      const rates = market.funding(from - 3, Math.min(to - 3, this.now));
      const body = this.oldest(rates, Math.min(1000, numberIn(query, 'limit', 100))).map(([time, rate]) => ({
        ...{ symbol: query.get('symbol'), fundingTime: time + 3, fundingRate: rate.toFixed(8), markPrice: '100' },
      }));
      return { body };
    }
    const interval = lengthOf(query.get('interval'));
    if (!interval) return { status: 400, body: { code: -1120, msg: 'Invalid interval.' } };
    const rows = this.oldest(
      market.between(interval, from, to, this.now),
      Math.min(1000, numberIn(query, 'limit', 500)),
    );
    return { body: rows.map(([time, ...rest]) => [time, ...texts(rest), time + interval - 1, '1', 9, '2', '3', '0']) };
  }
}

/** Bounds are inclusive, and a page is the newest rows, newest first. Errors come with the status 200. */
export class MockBybit extends MockExchange {
  markets = spotAndPerpetual();

  protected answer({ pathname, searchParams: query }: URL): Answer | undefined {
    const reply = (result: object, retCode = 0, retMsg = 'OK') => ({
      body: { retCode, retMsg, result, retExtInfo: {}, time: this.now },
    });
    const category = query.get('category');
    const markets = this.markets.filter(({ isPerpetual }) => category === (isPerpetual ? 'linear' : 'spot'));
    if (pathname === '/v5/market/time')
      return reply({ timeSecond: String(Math.floor(this.now / 1000)), timeNano: `${this.now}000000` });
    if (pathname === '/v5/market/instruments-info') {
      const list = (query.has('status') ? [] : markets).map(({ base, quote, isPerpetual, listedAt }) => ({
        ...{ symbol: base + quote, baseCoin: base, quoteCoin: quote, status: 'Trading' },
        ...(isPerpetual && { contractType: 'LinearPerpetual', settleCoin: quote, launchTime: String(listedAt) }),
        lotSizeFilter: isPerpetual ? { qtyStep: '0.001' } : { basePrecision: '0.000001' },
        priceFilter: { tickSize: '0.001' },
      }));
      return reply({ category, list, nextPageCursor: '' });
    }
    const symbol = query.get('symbol');
    const market = markets.find(({ base, quote }) => base + quote === symbol);
    if (!market) return reply({}, 10001, 'Not supported symbols');
    if (pathname === '/v5/market/funding/history') {
      if (query.has('startTime') && !query.has('endTime')) return reply({}, 10001, 'params error: Time Is Invalid');
      const rates = market.funding(
        numberIn(query, 'startTime', 0),
        Math.min(this.now, numberIn(query, 'endTime', this.now)),
      );
      const list = this.newest(rates, Math.min(200, numberIn(query, 'limit', 200))).map(([time, rate]) => ({
        ...{ symbol, fundingRate: String(rate), fundingRateTimestamp: String(time) },
      }));
      return reply({ category, list });
    }
    if (pathname !== '/v5/market/kline') return;
    const interval = query.get('interval') === 'D' ? DAY_MS : MINUTE_MS * Number(query.get('interval'));
    const rows = market.between(interval, numberIn(query, 'start', 0), numberIn(query, 'end', this.now), this.now);
    const list = this.newest(rows, Math.min(1000, numberIn(query, 'limit', 200))).map((row) => [...texts(row), '1']);
    return reply({ category, symbol, list });
  }
}

/**
 * `before` and `after` are exclusive, and a page is the newest rows. The first endpoint has only the latest 1,440 bars,
 * funding goes back three months, a swap's volume is in contracts, and a day is Hong Kong's unless UTC is asked for.
 */
export class MockOkx extends MockExchange {
  markets = spotAndPerpetual();

  protected answer({ pathname, searchParams: query }: URL): Answer | undefined {
    const reply = (data: unknown[], code = '0', msg = '') => ({ body: { code, msg, data } });
    const idOf = ({ base, quote, isPerpetual }: MockMarket) => `${base}-${quote}${isPerpetual ? '-SWAP' : ''}`;
    const endpoint = pathname.replace('/api/v5/', '');
    if (endpoint === 'public/time') return reply([{ ts: String(this.now) }]);
    if (endpoint === 'public/instruments') {
      const instType = query.get('instType');
      const swap = (base: string, quote: string, settleCcy: string) => ({
        ...{ instId: `${base}-${quote}-SWAP`, uly: `${base}-${quote}`, baseCcy: '', quoteCcy: '', settleCcy },
        ...{ ctVal: '0.01', ctType: settleCcy === quote ? 'linear' : 'inverse', lotSz: '0.1' },
      });
      const listed = this.markets
        .filter(({ isPerpetual }) => instType === (isPerpetual ? 'SWAP' : 'SPOT'))
        .map(({ base, quote, isPerpetual }) =>
          isPerpetual
            ? swap(base, quote, quote)
            : { instId: `${base}-${quote}`, baseCcy: base, quoteCcy: quote, lotSz: '0.00000001' },
        );
      const inverse = instType === 'SWAP' ? [swap('BTC', 'USD', 'BTC')] : [];
      return reply([...listed, ...inverse].map((one) => ({ instType, state: 'live', tickSz: '0.001', ...one })));
    }
    const instId = query.get('instId');
    const market = this.markets.find((one) => idOf(one) === instId);
    if (!market) return reply([], '51001', "Instrument ID doesn't exist");
    const [from, to] = [numberIn(query, 'before', 0) + 1, Math.min(this.now, numberIn(query, 'after', Infinity) - 1)];
    const limit = numberIn(query, 'limit', 100);
    if (endpoint === 'public/funding-rate-history') {
      const rates = this.newest(market.funding(Math.max(from, this.now - 92 * DAY_MS), to), Math.min(100, limit));
      return reply(
        rates.map(([time, rate]) => ({
          instId,
          fundingRate: '0.009',
          realizedRate: String(rate),
          fundingTime: String(time),
        })),
      );
    }
    if (endpoint !== 'market/candles' && endpoint !== 'market/history-candles') return;
    const interval = lengthOf(query.get('bar'));
    const earliest = endpoint === 'market/candles' ? this.now - 1440 * interval : 0;
    const shift = interval >= 6 * HOUR_MS && !query.get('bar')?.endsWith('utc') ? -8 * HOUR_MS : 0;
    const rows = this.newest(market.between(interval, Math.max(from, earliest), to, this.now), Math.min(300, limit));
    return reply(
      rows.map(([time, open, high, low, close, volume]) => {
        const volumes = market.isPerpetual ? [100 * volume, volume] : [volume, close * volume];
        return texts([
          time + shift,
          open,
          high,
          low,
          close,
          ...volumes,
          close * volume,
          Number(time + interval <= this.now),
        ]);
      }),
    );
  }
}

/** Only the latest 720 bars, whatever `since` is. The last row is always the bar that has not been committed. */
export class MockKraken extends MockExchange {
  markets = [new MockMarket('BTC', 'USD'), new MockMarket('ETH', 'USD')];
  /** Its bars are committed so long after their time is over. */
  lag = 0;

  protected answer({ pathname, searchParams: query }: URL): Answer | undefined {
    const reply = (result: object) => ({ body: { error: [], result } });
    const own = (base: string): string => (base === 'BTC' ? 'XBT' : base);
    const idOf = ({ base, quote }: MockMarket): string => `X${own(base)}Z${quote}`;
    if (pathname === '/0/public/Time')
      return reply({ unixtime: Math.floor(this.now / 1000), rfc1123: new Date(this.now).toUTCString() });
    if (pathname === '/0/public/Assets') {
      const ids = this.markets.flatMap(({ base, quote }) => [`X${own(base)}`, `Z${quote}`]);
      const asset = (id: string) => ({ aclass: 'currency', altname: id.slice(1), decimals: 10, status: 'enabled' });
      return reply(Object.fromEntries(ids.map((id) => [id, asset(id)])));
    }
    if (pathname === '/0/public/AssetPairs') {
      const pair = ({ base, quote }: MockMarket) => ({
        ...{ altname: own(base) + quote, wsname: `${own(base)}/${quote}`, base: `X${own(base)}`, quote: `Z${quote}` },
        ...{ pair_decimals: 3, lot_decimals: 8, fees: [[0, 0.4]], fees_maker: [[0, 0.25]], status: 'online' },
      });
      return reply(Object.fromEntries(this.markets.map((market) => [idOf(market), pair(market)])));
    }
    if (pathname !== '/0/public/OHLC') return;
    const market = this.markets.find((one) => idOf(one) === query.get('pair'));
    if (!market) return { body: { error: ['EQuery:Unknown asset pair'] } };
    const [interval, now] = [MINUTE_MS * numberIn(query, 'interval', 1), this.now - this.lag];
    const rows = market
      .between(interval, now - 720 * interval + 1, now, now)
      .filter(([time], at, all) => time > 1000 * numberIn(query, 'since', 0) || at === all.length - 1)
      .map(([time, open, high, low, close, volume]) => [
        time / 1000,
        ...texts([open, high, low, close, open, volume]),
        7,
      ]);
    return reply({ [idOf(market)]: rows, last: rows.at(-2)?.[0] ?? 0 });
  }
}

/** Coinbase Exchange. A range of over 300 bars is refused. Rows are numbers, newest first, with the low before the high and the open. */
export class MockCoinbase extends MockExchange {
  markets = [new MockMarket('BTC', 'USD'), new MockMarket('ETH', 'USD')];

  protected answer({ pathname, searchParams: query }: URL): Answer | undefined {
    if (pathname === '/time') return { body: { iso: new Date(this.now).toISOString(), epoch: this.now / 1000 } };
    if (pathname === '/products') {
      const body = this.markets.map(({ base, quote }) => ({
        ...{ id: `${base}-${quote}`, base_currency: base, quote_currency: quote, status: 'online' },
        ...{ quote_increment: '0.001', base_increment: '0.00000001' },
      }));
      return { body };
    }
    const market = this.markets.find(({ base, quote }) => pathname === `/products/${base}-${quote}/candles`);
    if (!market) return { status: 404, body: { message: 'NotFound' } };
    const interval = 1000 * numberIn(query, 'granularity', NaN);
    const [from, to] = ['start', 'end'].map((key) => Date.parse(query.get(key) ?? ''));
    if (!((to - from) / interval <= 300)) {
      const message = 'granularity too small for the requested time range. Count of aggregations requested exceeds 300';
      return { status: 400, body: { message } };
    }
    const rows = this.newest(market.between(interval, from, to, this.now), 300);
    return {
      body: rows.map(([time, open, high, low, close, volume]) => [time / 1000, low, high, open, close, volume]),
    };
  }
}
