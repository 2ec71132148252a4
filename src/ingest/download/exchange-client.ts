// One exchange through ccxt: its clock, its markets, and a page of bars or rates at a time, each checked for its form.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Exchange, MarketInterface } from 'ccxt';
import { hasCode, UserError } from '../../contract/errors';
import { type Fields, message } from '../../contract/messages';
import { formatInterval } from '../../contract/time';
import * as ccxt from './ccxt';
import { HIGHEST_RATE } from '../funding/attach';
import { type Caller, Connection, excerpt, Setback, wait } from './connection';
import { type ExchangeName, type Profile, PROFILES, type Reply } from './exchanges';
import type { Row } from './provider';
import { marketMeant, marketsNamed } from './symbols';

/** Followers share a client, so each call through ccxt carries its own caller, and gets its own reply back. */
const calls = new AsyncLocalStorage<{ caller: Caller; reply?: Reply }>();

const LASTING = [ccxt.BadRequest, ccxt.NotSupported, ccxt.AuthenticationError, ccxt.OperationRejected];
/** A symbol that is not among markets older than this may have been listed since. */
const MARKETS_FRESH_MS = 3_600_000;
/** An odd page that comes this many times running is what the exchange has. */
const REPEATS_OF_AN_ODD_PAGE = 3;

const toMs = (time: number): number => Math.ceil(time / 1000);
const isSoundBar = ([, open, high, low, close, volume]: Row): boolean =>
  low > 0 && low <= Math.min(open, close) && high >= Math.max(open, close) && high < Infinity && volume >= 0;

export class ExchangeClient {
  readonly profile: Profile;
  private readonly connection: Connection;
  private readonly exchange: Exchange;
  private markets: MarketInterface[] = [];
  private marketsLoadedAt = -Infinity;
  private readonly fundingAskedAt: number[] = [];

  constructor(
    readonly source: ExchangeName,
    address?: string,
  ) {
    this.profile = PROFILES[source];
    this.connection = new Connection({ source, address });
    const exchange = (this.exchange = this.profile.create());
    exchange.enableLastHttpResponse = false;
    // The weights are ccxt's. Its own throttle follows the wall clock and cannot be stopped.
    exchange.throttle = (cost = 1) => this.connection.pace(cost * Number(exchange.rateLimit), this.call.caller);
    exchange.fetch = async (url: string, method?: string, headers?: Record<string, string>) =>
      exchange.handleRestResponse(await this.get(url, { ...headers, 'User-Agent': 'Holdout' }), url, method, headers);
  }

  private get call() {
    return calls.getStore() as NonNullable<ReturnType<typeof calls.getStore>>;
  }

  private async get(url: string, headers: Record<string, string>): Promise<Response> {
    const { call } = this;
    const { envelope, passingFault } = this.profile;
    const text = await this.connection.get(url, headers, call.caller).then(
      (answer) => answer.text(),
      (error) => {
        const detail = hasCode(error, 'source-refused') ? (error.reason.fields as Fields['source-refused']).detail : '';
        throw passingFault?.test(detail) ? new Setback(message('source-down', { detail })) : error;
      },
    );
    const reply = this.exchange.parseJson(text.trim());
    if (typeof reply !== 'object' || !reply || (envelope && !(envelope in reply))) throw new Setback();
    call.reply = reply;
    return new Response(text);
  }

  /** One attempt. */
  private async ask<Result>(caller: Caller, work: () => Promise<Result>): Promise<{ result: Result; reply: Reply }> {
    try {
      return await calls.run({ caller }, async () => ({ result: await work(), reply: this.call.reply ?? {} }));
    } catch (error) {
      if (error instanceof UserError || error instanceof Setback) throw error;
      // What is not one of its own errors, ccxt has met in a reply that it could not read.
      if (!(error instanceof ccxt.BaseError)) throw new Setback();
      const detail = excerpt(error.message.replace(/^\w+ /, ''));
      if (LASTING.some((kind) => error instanceof kind))
        throw new UserError('source-refused', { source: this.source, detail });
      const isBusy = error instanceof ccxt.RateLimitExceeded || error instanceof ccxt.DDoSProtection;
      throw new Setback(isBusy ? message('source-busy') : message('source-down', { detail }));
    }
  }

  /** By the exchange's own clock. */
  now(caller: Caller): Promise<number> {
    return this.connection.persist(caller, async () => {
      const { result = NaN } = await this.ask(caller, () => this.exchange.fetchTime());
      if (!(result > Date.parse(this.profile.opened) && result < Date.UTC(2200, 0))) throw new Setback();
      return 1000 * result;
    });
  }

  private loadMarkets(caller: Caller): Promise<void> {
    return this.connection.persist(caller, async () => {
      const { result } = await this.ask(caller, () => this.exchange.loadMarketsHelper(true));
      const markets = Object.values(result as Record<string, MarketInterface>);
      if (markets.length === 0) throw new Setback();
      [this.markets, this.marketsLoadedAt] = [markets, performance.now()];
    });
  }

  private async marketsWith(has: (markets: MarketInterface[]) => boolean, caller: Caller) {
    if (!has(this.markets) && performance.now() - this.marketsLoadedAt > MARKETS_FRESH_MS)
      await this.loadMarkets(caller);
    return this.markets;
  }

  /** ccxt's symbol for what was typed. */
  async resolve(typed: string, caller: Caller): Promise<string> {
    const markets = await this.marketsWith((markets) => marketsNamed(markets, typed).length > 0, caller);
    return String(marketMeant(this.source, markets, typed).symbol);
  }

  /** By ccxt's symbol alone, so that no market of a like name takes the place of one that was delisted. */
  async market(symbol: string, caller: Caller): Promise<MarketInterface> {
    const isIt = (market: MarketInterface): boolean => market.symbol === symbol;
    const market = (await this.marketsWith((markets) => markets.some(isIt), caller)).find(isIt);
    if (!market) throw new UserError('source-delisted', { source: this.source, symbol });
    return market;
  }

  /**
   * The rows of a range that one request gives, in order. Only a time that has two versions comes twice. A page with anything odd in it is asked for again.
   * @param fetch gives them with their times in milliseconds
   */
  private page(
    market: MarketInterface,
    [from, to]: number[],
    caller: Caller,
    fetch: () => Promise<(number | undefined)[][]>,
    isSound: (row: Row) => boolean,
  ): Promise<Row[]> {
    const { rowsIn, overshoots, endsWithOpenBar, isUnconfirmed } = this.profile;
    let [lastOdd, repeats] = ['', 0];
    return this.connection.persist(caller, async () => {
      const { result, reply } = await this.ask(caller, fetch);
      const sent = rowsIn(reply, String(market.id));
      if (!Array.isArray(sent) || (endsWithOpenBar && sent.length === 0)) throw new Setback();
      const [byTime, rows] = [new Map<number, Row>(), [] as Row[]];
      // ccxt drops a row that has no time, or one from before the range.
      const odd: unknown[] = sent.filter((row) =>
        Array.isArray(row) ? !(row[0] > 0) : !row || typeof row !== 'object',
      );
      if (result.length < sent.length && !overshoots) odd.push(sent.length - result.length);
      for (const [ms = NaN, ...cells] of result) {
        const row = [1000 * ms, ...cells.map((cell) => cell ?? NaN)];
        const isWithin = row[0] >= from && row[0] < to;
        const earlier = byTime.get(row[0]);
        if (earlier && String(earlier) === String(row)) continue;
        if (isWithin ? !isSound(row) || earlier : !overshoots) odd.push(row[0]);
        if (!isWithin) continue;
        byTime.set(row[0], row);
        rows.push(row);
      }
      rows.sort(([a], [b]) => a - b);
      for (const [ms] of isUnconfirmed ? sent.filter(isUnconfirmed) : []) byTime.get(1000 * ms)?.push(1);
      if (odd.length === 0) return rows;
      // Only the times of what is odd are compared, since the open bar changes from one reply to the next.
      [repeats, lastOdd] = [JSON.stringify(odd) === lastOdd ? repeats + 1 : 1, JSON.stringify(odd)];
      if (repeats < REPEATS_OF_AN_ODD_PAGE) throw new Setback();
      return rows;
    });
  }

  /** The range must not be longer than a page. The open bar is among them, with a seventh cell if it is said to be open. */
  bars(market: MarketInterface, interval: number, [from, to]: number[], now: number, caller: Caller): Promise<Row[]> {
    const { pageSize, barParams } = this.profile;
    // A request's weight grows with its limit. A few more leave room for a row that is sent twice.
    const limit = pageSize < Infinity ? Math.min(pageSize, Math.ceil((to - from) / interval) + 10) : undefined;
    const params = barParams(toMs(from), toMs(to), (now - from) / interval);
    const fetch = () =>
      this.exchange.fetchOHLCV(String(market.symbol), formatInterval(interval), toMs(from), limit, { ...params });
    const isSound = (row: Row): boolean => isSoundBar(row) && row[0] % interval === 0;
    return this.page(market, [from, to], caller, fetch, isSound).catch(async (error) => {
      if (!hasCode(error, 'source-refused')) throw error;
      // It may have been delisted since the markets were loaded, and then that is the cause to name.
      await this.loadMarkets(caller);
      await this.market(String(market.symbol), caller);
      throw error;
    });
  }

  /** Some of the range's rates: the oldest or the newest, as the exchange has it. */
  async rates(market: MarketInterface, [from, to]: number[], caller: Caller): Promise<Row[]> {
    const { funding } = this.profile;
    if (!funding) return [];
    if (funding.budget) {
      const [requests, ms] = funding.budget;
      const turn = Math.max(performance.now(), (this.fundingAskedAt.at(-requests) ?? -Infinity) + ms);
      this.fundingAskedAt.splice(0, this.fundingAskedAt.push(turn) - requests);
      await wait(turn - performance.now(), caller);
    }
    const fetch = async () => {
      const [symbol, params] = [String(market.symbol), funding.params(toMs(to))];
      const rates = await this.exchange.fetchFundingRateHistory(symbol, toMs(from), funding.pageSize, params);
      return rates.map(({ timestamp, fundingRate }) => [timestamp, fundingRate]);
    };
    return this.page(market, [from, to], caller, fetch, ([, rate]) => Math.abs(rate) <= HIGHEST_RATE);
  }
}
