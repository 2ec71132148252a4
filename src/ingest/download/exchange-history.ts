// An exchange's history, window by window. Time moves it on, never the rows that came, so an empty page is not the end.
import type { MarketInterface } from 'ccxt';
import { type Instrument, INSTRUMENT_PRESETS } from '../../contract/instrument';
import { message } from '../../contract/messages';
import { SOURCES } from '../../contract/sources';
import { DAY, MINUTE, SECOND } from '../../contract/time';
import type { FundingRates } from '../../market/funding';
import { FrameBuilder } from '../shared/frame';
import { warning } from '../shared/stored-notes';
import type { Caller } from './connection';
import { ExchangeClient } from './exchange-client';
import type { ExchangeName } from './exchanges';
import { type Fetched, frameOf, type OpenProvider, type Provider, type Row, type Wanted } from './provider';

/** A bar is closed when its time is over and a later one has begun. In a quiet market none begins, and this long must do. */
const SETTLING = MINUTE;
/** With more windows than this to go, daily bars are the quicker way to find where trading goes on. */
const WORTH_SKIPPING = 4;

interface Window {
  from: number;
  to: number;
  rows: Row[];
}

/**
 * All the rows of a range. A server may cut a page short at either end, so what a page leaves uncovered is asked for too.
 * @param step the least time between two rows
 */
async function covering(from: number, to: number, step: number, ask: (range: number[]) => Promise<Row[]>) {
  let rows = await ask([from, to]);
  // An exchange under load may send an empty page, and that must not become a gap.
  if (rows.length === 0) rows = await ask([from, to]);
  if (rows.length === 0) return rows;
  const [[first], [last]] = [rows[0], rows[rows.length - 1]];
  const before: Row[] = first - step >= from ? await covering(from, first, step, ask) : [];
  const after: Row[] = last + step < to ? await covering(last + step, to, step, ask) : [];
  return [...before, ...rows, ...after];
}

/** The fee is the taker's, from ccxt's table or the exchange's list. It is not the user's own, so it stays assumed. */
function instrumentOf({ swap, quote, taker, precision, contractSize = 1 }: MarketInterface): Instrument {
  const preset = INSTRUMENT_PRESETS[swap ? 'crypto-perp' : 'crypto'];
  // A unit is one coin, as in the volume, though an exchange may count its lots in contracts.
  const lot = Number(((precision.amount ?? NaN) * contractSize).toPrecision(12));
  const rate = taker !== undefined && taker > 0 ? taker : preset.costs.rate;
  return { ...preset, currency: String(quote), lot: lot > 0 ? lot : undefined, costs: { ...preset.costs, rate } };
}

class Visit implements Provider {
  readonly noise = 0;
  private clock?: Promise<number>;

  constructor(
    private readonly client: ExchangeClient,
    private readonly caller: Caller,
  ) {}

  resolve(symbol: string): Promise<string> {
    return this.client.resolve(symbol, this.caller);
  }

  /** It is read before any bar, so a bar that had closed by then had closed when it was fetched. */
  private now(): Promise<number> {
    return (this.clock ??= this.client.now(this.caller));
  }

  private async window(market: MarketInterface, interval: number, from: number, end: number): Promise<Window> {
    const { client, caller } = this;
    const [now, { pageSize }] = [await this.now(), client.profile];
    const to = Math.min(end, from + pageSize * interval);
    const ask = (range: number[]) => client.bars(market, interval, range, now, caller);
    if (pageSize === Infinity) return { from, to, rows: await ask([from, Infinity]) };
    return { from, to, rows: await covering(from, to, interval, ask) };
  }

  /** The start of the first day with a bar, from a day on. */
  private async nextTradedDay(market: MarketInterface, day: number, end: number): Promise<number> {
    while (day < end) {
      const { to, rows } = await this.window(market, DAY, day, end);
      if (rows.length > 0) return rows[0][0];
      day = to;
    }
    return end;
  }

  async bars({ symbol, interval, fundingDue = NaN, spool, onProgress, ...range }: Wanted): Promise<Fetched> {
    const { source, profile } = this.client;
    const market = await this.client.market(symbol, this.caller);
    const now = await this.now();
    const start = Math.ceil(Math.max(range.from ?? 0, 1000 * Date.parse(profile.opened)) / interval) * interval;
    const end = Math.min(range.to ?? Infinity, now + 1000);

    // A follower accounts for each bar once, and would never pay a rate that came after it.
    const isJustDue = fundingDue <= now && now < fundingDue + SETTLING;
    const due = isJustDue ? await this.funding(symbol, fundingDue - SECOND, fundingDue + SECOND) : null;
    const awaitsRate = isJustDue && !due?.some(([, rate]) => Number.isFinite(rate));
    const closedBy = awaitsRate ? fundingDue - 1 : now;

    const builder = new FrameBuilder();
    builder.add(frameOf([]));
    let [cursor, first, tradedDay] = [start, NaN, -Infinity];
    const take = ({ to, rows }: Window): void => {
      builder.add(frameOf(rows));
      [cursor, first] = [to, first || rows[0]?.[0]];
    };
    for await (const window of spool?.entries<Window>() ?? []) if (window.from === cursor) take(window);

    while (cursor < end) {
      const window = await this.window(market, interval, cursor, end);
      const isFar = end - window.to > WORTH_SKIPPING * profile.pageSize * interval;
      if (window.rows.length === 0 && interval < DAY && isFar && window.to >= tradedDay + DAY) {
        tradedDay = await this.nextTradedDay(market, Math.floor(window.to / DAY) * DAY, end);
        window.to = Math.max(window.to, tradedDay);
      }
      const latest = window.rows.at(-1)?.[0] ?? 0;
      const hasSettled = (time: number): boolean => time + interval + SETTLING <= now && !profile.endsWithOpenBar;
      const isLast = window.to >= end;
      const open = window.rows.find((row) => row.length > 6 && !hasSettled(row[0]))?.[0] ?? latest;
      // The last bar of a full window has no later one beside it, so it waits for the next window.
      if (!isLast && open > cursor && !hasSettled(open)) window.to = open;
      window.rows = window.rows.filter(
        ([time]) => time < window.to && time + interval <= closedBy && (time < open || hasSettled(time)),
      );
      if (!isLast) await spool?.add(window);
      take(window);
      onProgress(first < end ? (cursor - first) / (end - first) : 0);
    }

    const frame = builder.build();
    const { depth } = SOURCES[source];
    const isCut = depth !== undefined && first > start && now - first >= (depth - 2) * interval;
    const notes = isCut ? [warning(message('history-limited', { source, depth, first }))] : [];
    const doubts = market.active === false ? [message('market-not-trading', { source, symbol })] : [];
    return { frame, actions: [], instrument: instrumentOf(market), notes, doubts };
  }

  async funding(symbol: string, from: number, to: number): Promise<FundingRates | null> {
    const { client, caller } = this;
    const market = await client.market(symbol, caller);
    if (!market.swap) return null;
    const ask = (range: number[]) => client.rates(market, range, caller);
    return (await covering(from, to, 30 * MINUTE, ask)).map(([time, rate]) => [time, rate]);
  }
}

export function exchangeProvider(source: ExchangeName, address?: string): OpenProvider {
  const client = new ExchangeClient(source, address);
  return (caller) => new Visit(client, caller);
}
