// The log of every record of positions that has been shown out of sample. Entries are only ever added.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { type Footprint, footprint } from '../contract/footprint';
import { DAY } from '../contract/time';
import type { Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { namesIn, refuseNewerFormat, writeAtomically } from './files';
import { hashOf } from './hash';
import { readOnce } from './snapshot';

const FORMAT = 1;
const BUCKETS = 64;

export interface Trial {
  where: Footprint;
  keys: string[];
}

/** Entries that share a key are one trial, and share its id. */
const entry = footprint.extend({ format: z.literal(FORMAT), id: z.string(), keys: z.array(z.string()) });
type Entry = z.infer<typeof entry>;

export function footprintOf(
  { name, simulated }: Pick<Dataset, 'name' | 'simulated'>,
  { bars, adjustment, interval }: Market,
  { start, end }: Rows,
): Footprint {
  const [from, to] = [bars.time[start], bars.time[end - 1] + (interval ?? 1)];
  const prices: Footprint['prices'] = Array(BUCKETS).fill(null);
  for (let bar = start; bar < end; bar++) {
    const factor = adjustment?.[bar] ?? 1;
    const bucket = (prices[Math.floor((BUCKETS * (bars.time[bar] - from)) / (to - from))] ??= [Infinity, 0]);
    bucket[0] = Math.min(bucket[0], bars.low[bar] / factor);
    bucket[1] = Math.max(bucket[1], bars.high[bar] / factor);
  }
  // Up to a day, for a file imported again in another zone.
  return {
    dataset: name,
    simulated,
    from,
    to,
    prices,
    slack: Math.max(interval ?? 0, Math.min(DAY, (to - from) / 20)),
  };
}

export const overlap = (a: Footprint, b: Footprint): boolean => a.from < b.to && b.from < a.to;

/** By prices that meet nearly throughout, since a name can be used again. With no date in common, only the name tells. */
export function sameInstrument(a: Footprint, b: Footprint): boolean {
  if (!overlap(a, b)) return a.dataset === b.dataset;
  const slack = Math.max(a.slack, b.slack);
  const bucketOfB = (time: number): number => (b.prices.length * (time - b.from)) / (b.to - b.from);
  const meetings = a.prices.flatMap((own, bucket) => {
    const [from, to] = [bucket, bucket + 1].map((edge) => a.from + (edge * (a.to - a.from)) / a.prices.length);
    if (!own || from >= b.to || to <= b.from) return [];
    const near = b.prices.slice(Math.max(0, Math.floor(bucketOfB(from - slack))), Math.ceil(bucketOfB(to + slack)));
    const others = near.filter((other) => other !== null);
    return others.length > 0
      ? [others.some(([, high]) => own[0] <= high) && others.some(([low]) => low <= own[1])]
      : [];
  });
  return meetings.length > 0 && meetings.filter(Boolean).length >= 0.9 * meetings.length;
}

export const trialsFolder = (workspace: string): string => join(workspace, 'trials');

/** An entry is named by its content, so a changed digit shows. */
const nameOf = (keys: string[], where: Footprint): string =>
  hashOf([keys, { ...footprint.parse(where), simulated: undefined }]);

/** Files never change, so the query process reads each once. */
const known = new Map<string, Entry>();

async function readLog(workspace: string): Promise<Entry[]> {
  const paths = (await namesIn(trialsFolder(workspace), '.json'))
    .filter((name) => /^[\da-f]{64}/.test(name))
    .sort()
    .map((name) => join(trialsFolder(workspace), `${name}.json`));
  for (const path of paths.filter((path) => !known.has(path))) {
    const text = await readFile(path, 'utf8');
    try {
      refuseNewerFormat({ kind: 'trials' }, JSON.parse(text).format, FORMAT);
      const logged = entry.parse(JSON.parse(text));
      if (!basename(path).startsWith(nameOf(logged.keys, logged))) throw new Error('it does not match its name');
      known.set(path, logged);
    } catch (error) {
      // Passing over it would undercount, and flatter every verdict.
      throw error instanceof UserError ? error : new UserError('damaged', { kind: 'trials', path });
    }
  }
  return paths.map((path) => known.get(path) as Entry);
}

export const hasTrial = async (workspace: string, key: string): Promise<boolean> =>
  (await readLog(workspace)).some(({ keys }) => keys.includes(key));

/** The key of one setting that a study searched. */
export const searchedKey = (studyKey: string, candidate: number): string => `${studyKey}/${candidate}`;

function entryOf({ where, keys }: Trial, log: Entry[]): Entry {
  const same = log.find((logged) => logged.keys.some((key) => keys.includes(key)));
  return { format: FORMAT, id: same?.id ?? keys[0], keys, ...where };
}

/** One record tried on several instruments is a trial on each. */
function instrumentsAmong(entries: Entry[]): number {
  let groups: Entry[][] = [];
  for (const logged of entries) {
    const isSame = (group: Entry[]): boolean => group.some((other) => sameInstrument(other, logged));
    groups = [...groups.filter((group) => !isSame(group)), [logged, ...groups.filter(isSame).flat()]];
  }
  return groups.length;
}

/**
 * The trials on these dates, on any instrument: whoever tries forty and keeps the best has made forty.
 * @param own a key of the record being judged. A study chose its settings blind, so they count against others alone.
 * @param expected trials that are not logged yet, to be counted as if they were
 */
export async function countTrials(
  workspace: string,
  where: Footprint,
  own?: string,
  expected: Trial[] = [],
): Promise<number> {
  const log = [...(await readOnce('trials', () => readLog(workspace)))];
  for (const trial of expected) log.push(entryOf(trial, log));
  const ownKeys = log.flatMap(({ keys }) => (own !== undefined && keys.includes(own) ? keys : []));
  const byId = new Map<string, Entry[]>();
  for (const logged of log) {
    if (!overlap(where, logged) || ownKeys.some((key) => logged.id.startsWith(`${key}/`))) continue;
    // Nobody picks a real market's strategy from among simulated ones.
    if (Boolean(logged.simulated) !== Boolean(where.simulated) && !sameInstrument(where, logged)) continue;
    byId.set(logged.id, [...(byId.get(logged.id) ?? []), logged]);
  }
  return [...byId.values()].reduce((sum, entries) => sum + instrumentsAmong(entries), 0);
}

/** Each trial on this instrument that ends sooner, as it was last shown. A record may be one of them with more bars. */
export async function shorterTrials(workspace: string, where: Footprint): Promise<Pick<Entry, 'to' | 'keys'>[]> {
  const log = (await readLog(workspace)).filter((logged) => sameInstrument(where, logged));
  const latest = new Map(log.toSorted((a, b) => a.to - b.to).map((logged) => [logged.id, logged]));
  return [...latest.values()].filter(({ to }) => to < where.to);
}

/** @param keys every name that this record goes by */
export async function logTrial(workspace: string, where: Footprint, keys: string[]): Promise<void> {
  const content = JSON.stringify(entryOf({ where, keys }, await readLog(workspace)));
  const path = join(trialsFolder(workspace), `${nameOf(keys, where)}.json`);
  if (!existsSync(path)) await writeAtomically(path, content);
}
