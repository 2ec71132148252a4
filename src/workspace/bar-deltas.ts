// Bars that are mostly those of an earlier version, stored as the runs of rows that they share and the rows that differ.
import { z } from 'zod';
import { pack, unpack } from './archive';

/** `rows` rows that begin at row `at` here, and at row `from` in the bars that they are taken from. */
const run = z.object({ at: z.number(), from: z.number(), rows: z.number() });
export type Run = z.infer<typeof run>;

const manifest = z.object({ base: z.string().regex(/^[0-9a-f]{64}$/), shared: z.array(run), own: z.array(run) });

/** `shared` rows come from the bars whose hash is `base`, and `own` rows from `values`, which is column after column. */
export type Delta = z.infer<typeof manifest> & { values: Float64Array };

/** A shorter run is not worth a reference. */
const SHORTEST_RUN = 64;
/** A delta is made and read in memory, in one piece. */
const MOST_VALUES = 2 ** 25;

const rowsIn = (runs: Run[]): number => runs.reduce((sum, { rows }) => sum + rows, 0);

/** Compared bit for bit, as the hash is. */
const bitsOf = ({ buffer, byteOffset, length }: Float64Array) => new Uint32Array(buffer, byteOffset, 2 * length);

function sharedRuns(base: Float64Array[], columns: Float64Array[]): Run[] {
  const [baseTime, time] = [base[0], columns[0]];
  const [baseBits, bits] = [base.map(bitsOf), columns.map(bitsOf)];
  function isSame(from: number, at: number): boolean {
    for (let column = 0; column < bits.length; column++) {
      const old = baseBits[column];
      if (old[2 * from] !== bits[column][2 * at] || old[2 * from + 1] !== bits[column][2 * at + 1]) return false;
    }
    return true;
  }
  const runs: Run[] = [];
  for (let from = 0, at = 0; from < baseTime.length && at < time.length;) {
    let rows = 0;
    while (from + rows < baseTime.length && at + rows < time.length && isSame(from + rows, at + rows)) rows++;
    if (rows >= SHORTEST_RUN) runs.push({ at, from, rows });
    const order = baseTime[from] - time[at];
    from += rows || Number(order <= 0);
    at += rows || Number(order >= 0);
  }
  return runs;
}

/** Null where a whole file would do as well. Both sets of columns begin with the time, and are of the same kinds. */
export const deltaFrom = (baseHash: string, base: Float64Array[], columns: Float64Array[]): Delta | null =>
  deltaSharing(baseHash, sharedRuns(base, columns), columns);

/** The same, where it is known which rows are the base's. */
export function deltaSharing(baseHash: string, shared: Run[], columns: Float64Array[]): Delta | null {
  const { length } = columns[0];
  const count = length - rowsIn(shared);
  if (count > 0.75 * length || count * columns.length > MOST_VALUES) return null;
  const own: Run[] = [];
  let [next, from] = [0, 0];
  for (const { at, rows } of [...shared, { at: length, rows: 0 }]) {
    if (at > next) own.push({ at: next, from, rows: at - next });
    [next, from] = [at + rows, from + at - next];
  }
  const values = new Float64Array(count * columns.length);
  columns.forEach((column, index) => {
    for (const { at, from, rows } of own) values.set(column.subarray(at, at + rows), index * count + from);
  });
  return { base: baseHash, shared, own, values };
}

export const packDelta = ({ values, ...rest }: Delta): Uint8Array => pack(rest, { values });

/** Throws on any damage. */
export async function unpackDelta(bytes: Uint8Array): Promise<Delta> {
  const archive = await unpack(bytes);
  return { ...manifest.parse(archive.manifest), values: archive.array('values') as Float64Array };
}

/** Follows the wanted runs one step further: to where `held` says that their rows come from. */
export function follow(wanted: Run[], held: Run[]): Run[] {
  return wanted.flatMap((want) =>
    held.flatMap(({ at, from, rows }) => {
      const [start, end] = [Math.max(want.from, at), Math.min(want.from + want.rows, at + rows)];
      return start < end ? [{ at: want.at + start - want.from, from: from + start - at, rows: end - start }] : [];
    }),
  );
}

export function copyRuns(runs: Run[], source: Float64Array, target: Float64Array): void {
  for (const { at, from, rows } of runs) target.set(source.subarray(from, from + rows), at);
}

/** Fills in the wanted rows that the delta holds itself, and returns those that are to come from its base. */
export function applyDelta({ shared, own, values }: Delta, wanted: Run[], columns: Float64Array[]): Run[] {
  const [runs, count] = [follow(wanted, own), rowsIn(own)];
  columns.forEach((column, index) => copyRuns(runs, values.subarray(index * count), column));
  return follow(wanted, shared);
}
