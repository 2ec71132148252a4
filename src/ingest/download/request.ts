// What the user's request comes to: a new dataset, a replacement, or more of one that was downloaded before.
import { symbolKey } from '../../contract/baskets';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import type { Input } from '../../contract/operations';
import { type Feed, feedsOf, SOURCES } from '../../contract/sources';
import { formatInterval } from '../../contract/time';
import { parseTime } from '../../market/clock';
import { parseInterval } from '../../market/intervals';
import type { ImportContext } from '../datasets/read-source';
import type { DownloadContext, Plan } from './dataset';
import { providersFor } from './sources';
import { planUpdate } from './update';

/** The pauses between them add up to 8 seconds, or 31 for a source that is busy. */
const ATTEMPTS = 6;

export function downloadContext(context: ImportContext): DownloadContext {
  const onWait = (): void => context.report({ stage: 'Waiting for the source', fraction: null });
  return { ...context, providerOf: providersFor({ signal: context.signal, attempts: ATTEMPTS, onWait }) };
}

function intervalOf({ source, interval: text }: Input<'download'>): number {
  const interval = parseInterval(text);
  if (SOURCES[source].intervals.includes(formatInterval(interval))) return interval as number;
  throw new UserError('source-interval', { source, interval: text });
}

/** An update goes on from the earlier of two starts. */
const withStart = (had: Feed, asked: Feed): Feed => ({
  ...asked,
  from: asked.from === undefined || had.from === undefined ? had.from : Math.min(had.from, asked.from),
});

/** @param base the downloaded dataset that has the name, unless it is to be replaced */
export async function planDownload(input: Input<'download'>, context: DownloadContext, base?: Dataset): Promise<Plan> {
  const { name, source, force } = input;
  const interval = intervalOf(input);
  const from = input.from === undefined ? undefined : parseTime(input.from);
  const differs = (field: 'source' | 'symbol' | 'interval', has: string) =>
    new UserError('download-differs', { name, in: field, has });
  const known = base && feedsOf(base).find((feed) => feed.source === source);
  if (base && !known) throw differs('source', feedsOf(base)[0].source);
  if (base && base.interval !== interval) throw differs('interval', formatInterval(base.interval));

  const service = { source, address: input.address ?? known?.address };
  const update = base && planUpdate(base);
  const partOf = (symbol: string) =>
    update?.parts.find(({ feed }) => feed.source === source && symbolKey(feed.symbol) === symbolKey(symbol));
  context.report({ stage: 'Looking up the symbols', fraction: null });
  const provider = await context.providerOf({ ...service, symbol: '' });
  const [typed, symbols] = [input.symbols.flatMap((text) => text.match(/[^\s,;]+/g) ?? text), new Set<string>()];
  // One that the dataset has needs no looking up, and may have been delisted.
  for (const symbol of typed) symbols.add(partOf(symbol)?.feed.symbol ?? (await provider.resolve(symbol)));
  const feeds = [...symbols].map((symbol): Feed => ({ ...service, symbol, from }));
  if (!update) {
    const parts = feeds.map((feed) => ({ name: feed.symbol, feed }));
    return { name, interval, parts, force, isBasket: parts.length > 1 || Boolean(input.basket) };
  }

  for (const part of update.parts) if (part.feed.source === source) part.feed = { ...part.feed, ...service };
  for (const feed of feeds) {
    const part = partOf(feed.symbol);
    if (part) part.feed = withStart(part.feed, feed);
    else if (!base.members) throw differs('symbol', update.parts[0].feed.symbol);
    else if (base.members.some((member) => symbolKey(member.name) === symbolKey(feed.symbol)))
      throw new UserError('member-twice', { symbol: feed.symbol });
    else update.parts.push({ name: feed.symbol, feed: { ...feed, from: from ?? known?.from } });
  }
  return update;
}
