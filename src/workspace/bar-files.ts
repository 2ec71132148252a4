// A dataset's bars on disk, named by their hash and never changed: a Parquet file, or a delta on other bars.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, open, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import type { WrittenBars } from '../market/bars';
import {
  applyDelta,
  copyRuns,
  type Delta,
  deltaFrom,
  deltaSharing,
  follow,
  packDelta,
  type Run,
  unpackDelta,
} from './bar-deltas';
import { rename } from './files';
import { isInMemory, type Store } from './store';

/** Loaded on first use: it takes longer to load than a command that reads no bars takes to run. */
const duckDb = () => import('../market/duckdb');

/** Rows in order are written by one thread, and a second would only spin. */
const WRITING = { threads: '1' };

/** Gets DuckDB ready in the background. Whoever then reads or writes the bars meets any failure of that. */
export async function expectBars(use: 'read' | 'written'): Promise<void> {
  (await duckDb()).startDatabase(use === 'read' ? {} : WRITING).catch(() => {});
}

/** For work that reads the bars of many datasets, one after another. */
export async function readingMany<Result>(work: () => Promise<Result>, workspace?: Store): Promise<Result> {
  if (workspace && isInMemory(workspace)) return work();
  const { close } = await (await duckDb()).openForReading();
  return work().finally(close);
}

const barsFolder = (workspace: string): string => join(workspace, 'datasets', 'bars');
export const barsPath = (workspace: string, hash: string): string => join(barsFolder(workspace), `${hash}.parquet`);
const deltaPath = (workspace: string, hash: string): string => join(barsFolder(workspace), `${hash}.delta`);

const isDelta = (workspace: string, hash: string): boolean =>
  !existsSync(barsPath(workspace, hash)) && existsSync(deltaPath(workspace, hash));
export const isStored = (workspace: Store, hash: string): boolean =>
  isInMemory(workspace)
    ? workspace.bars.has(hash)
    : existsSync(barsPath(workspace, hash)) || existsSync(deltaPath(workspace, hash));

/** Extra columns go by number, so that nothing a user wrote becomes SQL. Their names are in the dataset's record. */
function storedColumns(bars: WrittenBars): [string, Float64Array][] {
  const { time, open, high, low, close, volume, adjustedClose, columns } = bars;
  const extras = [...columns.values()].map((column, index) => [`extra${index}`, column] as const);
  return [...Object.entries({ time, open, high, low, close, volume, adjustedClose }), ...extras].filter(
    (entry): entry is [string, Float64Array] => Boolean(entry[1]),
  );
}

const valuesOf = (bars: WrittenBars): Float64Array[] => storedColumns(bars).map(([, values]) => values);
const layoutOf = (bars: WrittenBars): string =>
  JSON.stringify([storedColumns(bars).map(([name]) => name), [...bars.columns.keys()]]);

const HASHED_AT_ONCE = 2 ** 15;

/** Gives way often, since DuckDB asks this thread for the rows that it is writing meanwhile. */
async function hashBars(bars: WrittenBars): Promise<string> {
  const hash = createHash('sha256').update(layoutOf(bars));
  for (const column of valuesOf(bars)) {
    for (let start = 0; start < column.length; start += HASHED_AT_ONCE) {
      hash.update(column.subarray(start, start + HASHED_AT_ONCE));
      await setImmediate();
    }
  }
  return hash.digest('hex');
}

/** Returns the hash of the bars. */
async function writeBars(path: string, bars: WrittenBars): Promise<string> {
  const { writeColumns } = await duckDb();
  const columns = storedColumns(bars);
  const selected = columns.map(([name], index) => `${index ? `c${index}` : 'make_timestamptz(c0::BIGINT)'} AS ${name}`);
  const format = 'FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0';
  const writing = writeColumns(path, valuesOf(bars), { selected, format, options: WRITING });
  const [hash] = await Promise.all([hashBars(bars), writing]);
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
  return hash;
}

type Described = Pick<Dataset, 'name' | 'hash' | 'bars' | 'first' | 'hasAdjustedClose' | 'columns' | 'members'>;

async function copyFromParquet(path: string, wanted: Run[], bars: WrittenBars): Promise<void> {
  const { asDouble, doublesOf, literalPath, streamQuery } = await duckDb();
  const columns = valuesOf(bars);
  const selected = storedColumns(bars).map(([name]) => asDouble(name === 'time' ? 'epoch_us(time)' : name));
  let at = wanted.reduce((first, { from }) => Math.min(first, from), Infinity);
  const rest = at > 0 ? `, file_row_number = true) WHERE file_row_number >= ${at}` : ')';
  const sql = `SELECT ${selected.join()} FROM read_parquet($1, hive_partitioning = false${rest}`;
  for await (const chunk of streamQuery(sql, [literalPath(path)])) {
    const runs = follow(wanted, [{ at, from: 0, rows: chunk.rowCount }]);
    columns.forEach((values, index) => copyRuns(runs, doublesOf(chunk, index), values));
    at += chunk.rowCount;
  }
}

/** The last rows of some stored bars, from the row `at` on. */
export interface Tail {
  hash: string;
  at: number;
  bars: WrittenBars;
}

/**
 * @param rows only so many of the last. Their hash cannot be checked then, but a delta's own checksum is
 * @param known what was read of an earlier version, and need not be read again
 */
export async function readBars(
  workspace: Store,
  dataset: Described,
  rows = dataset.bars,
  known?: Tail,
): Promise<WrittenBars> {
  if (dataset.members) throw new UserError('not-for-basket', { name: dataset.name });
  if (isInMemory(workspace)) return workspace.bars.get(dataset.hash) as WrittenBars;
  const column = (): Float64Array => new Float64Array(rows);
  const bars: WrittenBars = {
    time: column(),
    open: column(),
    high: column(),
    low: column(),
    close: column(),
    volume: dataset.first.volume === null ? null : column(),
    adjustedClose: dataset.hasAdjustedClose ? column() : undefined,
    columns: new Map(dataset.columns.map((name) => [name, column()])),
  };
  const columns = valuesOf(bars);
  let { hash } = dataset;
  const lost = (how: 'damaged' | 'missing'): Error => {
    const path = (isDelta(workspace, hash) ? deltaPath : barsPath)(workspace, hash);
    return new UserError('bars-lost', { name: dataset.name, how, path });
  };

  try {
    let wanted: Run[] = [{ at: 0, from: dataset.bars - rows, rows }];
    for (const met = new Set<string>(); wanted.length > 0 && isDelta(workspace, hash) && !met.has(hash);) {
      met.add(hash);
      // Most are a few hundred bytes, which take less time to read than to hand to another thread.
      const delta = await unpackDelta(readFileSync(deltaPath(workspace, hash)));
      [wanted, hash] = [applyDelta(delta, wanted, columns), delta.base];
      if (hash !== known?.hash || wanted.some(({ from }) => from < known.at)) continue;
      const runs = follow(wanted.splice(0), [{ at: known.at, from: 0, rows: known.bars.time.length }]);
      valuesOf(known.bars).forEach((values, index) => copyRuns(runs, values, columns[index]));
    }
    if (wanted.length > 0) await copyFromParquet(barsPath(workspace, hash), wanted, bars);
  } catch {
    throw lost(isStored(workspace, hash) ? 'damaged' : 'missing');
  }
  if (rows === dataset.bars && (await hashBars(bars)) !== dataset.hash) throw lost('damaged');
  return bars;
}

export interface Draft {
  hash: string;
  /** Moves the bars into the workspace. Call it under the workspace's lock. */
  place(): Promise<void>;
}

/** The same bars as a delta on the whole file at the end of their chain, so that the links between are not needed. */
async function onWholeFile(workspace: string, { base, shared }: Delta, columns: Float64Array[]): Promise<Delta | null> {
  while (isDelta(workspace, base)) {
    const link = await unpackDelta(await readFile(deltaPath(workspace, base)));
    [base, shared] = [link.base, follow(shared, link.shared)];
  }
  return deltaSharing(base, shared, columns);
}

/** Writes what the workspace lacks of these bars into a scratch folder. `base` must stay stored until they are placed. */
export async function draftBars(
  workspace: Store,
  scratch: string,
  { bars, ...described }: Omit<Described, 'hash' | 'bars'> & { bars: WrittenBars },
  base?: { hash: string; bars: WrittenBars; endsChain?: boolean },
): Promise<Draft> {
  if (isInMemory(workspace)) {
    const hash = await hashBars(bars);
    return { hash, place: async () => void workspace.bars.set(hash, bars) };
  }
  const draft = join(scratch, randomUUID());
  const move = async (path: string): Promise<void> => {
    await mkdir(barsFolder(workspace), { recursive: true });
    await rename(draft, path);
  };

  const isAlike = base && layoutOf(base.bars) === layoutOf(bars);
  const link = isAlike && deltaFrom(base.hash, valuesOf(base.bars), valuesOf(bars));
  const delta = link && base.endsChain ? await onWholeFile(workspace, link, valuesOf(bars)) : link;
  if (base && delta) {
    const hash = await hashBars(bars);
    const opens = () => readBars(workspace, { ...described, hash, bars: bars.time.length }).then(Boolean, () => false);
    if (hash === base.hash || !isStored(workspace, hash) || (await opens())) {
      await writeFile(draft, packDelta(delta), { flush: true });
      // Stored bars are never made a delta again, so no delta can come to rest on itself.
      return { hash, place: async () => (isStored(workspace, hash) ? undefined : move(deltaPath(workspace, hash))) };
    }
  }
  const hash = await writeBars(draft, bars);
  return { hash, place: () => move(barsPath(workspace, hash)) };
}

/** These hashes, and those of all the bars that they rest on. */
async function withBases(workspace: string, hashes: string[]): Promise<Set<string>> {
  const all = new Set(hashes);
  for (const hash of all) {
    if (!existsSync(deltaPath(workspace, hash))) continue;
    const delta = await unpackDelta(await readFile(deltaPath(workspace, hash))).catch(() => null);
    if (delta) all.add(delta.base);
  }
  return all;
}

/** Only files that a record led to are removed, since the folder may hold the user's own as well. */
export async function removeBars(workspace: string, unwanted: string[], wanted: string[]): Promise<void> {
  const needed = await withBases(workspace, wanted);
  for (const hash of await withBases(workspace, unwanted)) {
    if (needed.has(hash)) continue;
    await rm(deltaPath(workspace, hash), { force: true });
    await rm(barsPath(workspace, hash), { force: true });
  }
}
