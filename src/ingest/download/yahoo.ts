// Daily shares and funds from Yahoo Finance. It restates old prices after each split, and they are put back as they were traded.
import createYahooFinance from 'yahoo-finance2/createYahooFinance';
import chart from 'yahoo-finance2/modules/chart';
import { z } from 'zod';
import { UserError } from '../../contract/errors';
import { type Instrument, INSTRUMENT_PRESETS } from '../../contract/instrument';
import { message } from '../../contract/messages';
import { DAY, formatTime, HOUR, MINUTE, SECOND } from '../../contract/time';
import { isZone, wallClock } from '../../market/clock';
import { type Caller, Connection, Setback } from './connection';
import { type Fetched, frameOf, type OpenProvider, type Row, type Wanted } from './provider';
import { type Action, asTraded, dividendsIn, splitsIn } from './yahoo-actions';

const source = 'yahoo';
/** It publishes no limit. */
const PACE_MS = 250;
/** Its quotes come up to 20 minutes late, and a closing auction follows the bell. */
const SETTLING = 30 * MINUTE;
/** In seconds. The local clock may be wrong, and a split up to today must be seen. */
const NO_END = 9_999_999_999;
/** In bars. An update asks for fewer, and must have the latest answer. */
const WORTH_SPOOLING = 100;
const SPOOLED_MS = 6 * 3_600_000;

const CLASSES: Record<string, string> = { EQUITY: 'Equity', ETF: 'ETF', MUTUALFUND: 'Fund', INDEX: 'Index' };
const MINOR_UNITS: Record<string, { unit: string; currency: string; multiplier: number }> = {
  GBp: { unit: 'pence', currency: 'GBP', multiplier: 0.01 },
  GBX: { unit: 'pence', currency: 'GBP', multiplier: 0.01 },
  ZAc: { unit: 'cents', currency: 'ZAR', multiplier: 0.01 },
  ILA: { unit: 'agorot', currency: 'ILS', multiplier: 0.01 },
  KWF: { unit: 'fils', currency: 'KWD', multiplier: 0.001 },
};

/** The library turns some of the seconds into dates. */
const instant = z.union([z.number().transform((at) => at * SECOND), z.date().transform((at) => 1000 * at.getTime())]);
const cells = z.array(z.number().nullable());
const positive = z.number().positive();

/** Only what is used, since Yahoo often changes the rest. */
const chartReply = z
  .object({
    meta: z.object({
      currency: z.string().nullable(),
      instrumentType: z.string(),
      exchangeTimezoneName: z.string().refine(isZone),
      dataGranularity: z.literal('1d'),
      regularMarketTime: instant.nullish(),
      currentTradingPeriod: z.object({ regular: z.object({ start: instant, end: instant }) }),
    }),
    timestamp: z.array(instant).default([]),
    indicators: z.object({
      quote: z.array(z.object({ open: cells, high: cells, low: cells, close: cells, volume: cells })),
    }),
    events: z
      .object({
        dividends: z.record(z.string(), z.object({ date: instant, amount: z.number() })).optional(),
        splits: z
          .record(z.string(), z.object({ date: instant, numerator: positive, denominator: positive }))
          .optional(),
      })
      .optional(),
  })
  .refine(({ timestamp: { length }, indicators: { quote } }) =>
    quote[0] ? Object.values(quote[0]).every((column) => column.length === length) : length === 0,
  );

/** `now` is by Yahoo's clock. */
type Chart = z.infer<typeof chartReply> & { now: number };

/** Brazil's bars are stamped at 23:00 on the day before, around a change of its clocks. */
function tradingDates({ meta }: Chart): (time: number) => number {
  const toWall = wallClock(meta.exchangeTimezoneName);
  return (time) => Math.floor((toWall(time) + HOUR) / DAY) * DAY;
}

/** A row for each trading date, at its midnight in UTC. The last date may be sent twice, and a holiday with no prices. */
function rowsOf(reply: Chart): Row[] {
  const [dateOf, [quote]] = [tradingDates(reply), reply.indicators.quote];
  const byDate = new Map<number, Row>();
  reply.timestamp.forEach((time, at) => {
    const [open, high, low, close] = [quote.open[at], quote.high[at], quote.low[at], quote.close[at]];
    if (open === null && close === null) return;
    byDate.set(dateOf(time), [dateOf(time), ...[open, high, low, close, quote.volume[at]].map((cell) => cell ?? NaN)]);
  });
  return [...byDate.values()].sort(([a], [b]) => a - b);
}

/** The first trading date whose bar may still change. */
function firstOpenDate({ meta, now }: Chart): number {
  const toWall = wallClock(meta.exchangeTimezoneName);
  const { start, end } = meta.currentTradingPeriod.regular;
  const [today, session] = [now, start].map((time) => Math.floor(toWall(time) / DAY) * DAY);
  // A fund's price is struck in the evening, and until then its bar repeats the day before.
  const hasClosed =
    meta.instrumentType !== 'MUTUALFUND' && (session > today || (session === today && now >= end + SETTLING));
  return hasClosed ? today + DAY : today;
}

function actionsOf(reply: Chart, rows: Row[]): Action[] {
  const dateOf = tradingDates(reply);
  const { splits = {}, dividends = {} } = reply.events ?? {};
  const listed = <Event extends { date: number }>(events: Record<string, Event>, sizeOf: (event: Event) => number) =>
    Object.values(events)
      .filter(({ date }) => date <= reply.now || dateOf(date) <= (rows.at(-1)?.[0] ?? 0))
      .map((event) => ({ date: dateOf(event.date), size: sizeOf(event) }));
  const ratios = listed(splits, ({ numerator, denominator }) => denominator / numerator);
  const amounts = listed(dividends, ({ amount }) => amount);
  return [...splitsIn(rows, ratios), ...dividendsIn(rows, amounts)];
}

function instrumentOf({ meta }: Chart): Instrument {
  const { exchangeTimezoneName: zone, instrumentType } = meta;
  const { currency, multiplier } = MINOR_UNITS[meta.currency ?? ''] ?? {
    currency: meta.currency ?? 'USD',
    multiplier: 1,
  };
  const american = INSTRUMENT_PRESETS['us-shares'];
  if (zone === american.zone && currency === 'USD')
    return { ...american, hours: instrumentType === 'MUTUALFUND' ? undefined : american.hours };
  // It tells only today's hours, which may be a half day's. With none, no close is taken for earlier than it was.
  const costs = { ...american.costs, perUnit: 0, rate: 0.001 };
  return { ...american, zone, currency, multiplier, hours: undefined, costs };
}

function read(reply: Chart, { symbol, from = -Infinity, to = Infinity }: Wanted): Fetched {
  const { instrumentType, currency } = reply.meta;
  if (!CLASSES[instrumentType])
    throw new UserError('source-unfit-symbol', { source, symbol, kind: instrumentType.toLowerCase() });
  const all = rowsOf(reply);
  const actions = actionsOf(reply, all);
  const end = Math.min(to, firstOpenDate(reply));
  const isWanted = (row: Row | undefined) => row && row[0] >= from && row[0] < end;
  const splits = actions.filter(({ kind }) => kind === 'split');
  const wanted = actions.filter(({ row }) => isWanted(all[row]));
  const minor = MINOR_UNITS[currency ?? ''];
  return {
    frame: frameOf(asTraded(all, splits).filter(isWanted)),
    actions: wanted
      .filter(({ doubt }) => !doubt)
      .map(({ row, kind, ratio }) => ({ time: formatTime(all[row][0]), kind, ratio, confirmed: true })),
    doubts: wanted.flatMap(({ row, doubt }) =>
      doubt ? message('dividend-doubted', { time: all[row][0], doubt }) : [],
    ),
    instrument: instrumentOf(reply),
    class: CLASSES[instrumentType],
    notes: minor ? [message('quoted-in-cents', minor)] : [],
  };
}

export function yahooProvider(address?: string): OpenProvider {
  const connection = new Connection({ source, address });
  const quiet = (): void => {};
  // Its check for a newer version of itself would ask the npm registry.
  const library = new (createYahooFinance({ modules: { chart } }))({
    versionCheck: false,
    logger: { info: quiet, warn: quiet, error: quiet, debug: quiet, dir: quiet },
  });

  async function fetchChart({ symbol, from }: Wanted, caller: Caller): Promise<Chart> {
    let now = NaN;
    async function fetch(url: unknown, init?: RequestInit): Promise<Response> {
      await connection.pace(PACE_MS, caller);
      const answer = await connection.get(String(url), init?.headers as Record<string, string>, caller, [400, 404]);
      now = 1000 * Date.parse(answer.headers.get('date') ?? '');
      if (answer.ok) return answer;
      const text = await answer.text();
      // Brokers write a class of shares as BRK.B.
      const near = /^[A-Z]+[./][ABC]$/.test(symbol) ? [symbol.replace(/[./]/, '-')] : [];
      if (/"code":\s*"Not Found"/.test(text)) throw new UserError('source-unknown-symbol', { source, symbol, near });
      if (text.includes("Data doesn't exist")) throw new UserError('source-no-bars', { source, symbol, from });
      throw new UserError('source-refused', { source, status: answer.status, detail: '' });
    }
    // From some days earlier, since a dividend is measured against the close before it.
    const period1 = from === undefined ? 0 : Math.floor((from - 10 * DAY) / SECOND);
    const query = { period1, period2: NO_END, events: 'div|split', includePrePost: false, return: 'object' } as const;
    const result = await library
      .chart(encodeURIComponent(symbol), query, { fetch, validateResult: false })
      .catch((error) => {
        throw error instanceof UserError || error instanceof Setback ? error : new Setback();
      });
    const { data } = chartReply.safeParse(result);
    if (!data) throw new Setback();
    return { ...data, now: now || (data.meta.regularMarketTime ?? 0) };
  }

  return (caller) => ({
    noise: 1e-5,
    resolve: async (symbol) => symbol.toUpperCase(),
    funding: async () => null,
    async bars(wanted) {
      for await (const { at, reply } of wanted.spool?.entries<{ at: number; reply: Chart }>() ?? [])
        if (Math.abs(Date.now() - at) < SPOOLED_MS) return read(reply, wanted);
      const reply = await connection.persist(caller, () => fetchChart(wanted, caller));
      if (reply.timestamp.length > WORTH_SPOOLING) await wanted.spool?.add({ at: Date.now(), reply });
      return read(reply, wanted);
    },
  });
}
