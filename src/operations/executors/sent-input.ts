// A study's plans and bars as two files. They hold only JSON and numbers, and a worker checks them as it would any file.
import { gunzipSync, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { type Dataset, dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { instrument } from '../../contract/instrument';
import { float64s } from '../../contract/operation';
import { accounting } from '../../contract/results';
import { studyDesign } from '../../contract/studies';
import type { Market } from '../../market/bars';
import type { RunInput } from '../../research/study/runs';
import { pack, unpack } from '../../workspace/archive';

export type Plans = Omit<RunInput, 'market'>;

/** The longest text that V8 can hold. */
const MOST_PLAN_BYTES = 2 ** 29 - 24;
/** Node hashes less than 2 GiB at once. */
const MOST_BAR_BYTES = 2e9;

const rows = z.object({ start: z.int().min(0), end: z.int().min(0) });
const plan = z.object({
  agent: z.string(),
  settings: z.record(z.string(), z.unknown()),
  features: z.array(z.string()),
  split: z.object({ train: rows, validation: rows, test: rows }),
  accounting,
});
const plansSchema = z.object({ design: studyDesign, plans: z.array(z.array(plan).min(1)).min(1), dataset });

const oneMarket = z
  .object({
    bars: z.object({
      ...{ time: float64s, open: float64s, high: float64s, low: float64s, close: float64s },
      volume: float64s.nullable(),
      columns: z.map(z.string(), float64s),
    }),
    instrument,
  })
  .refine(({ bars: { columns, ...own } }) =>
    [...Object.values(own), ...columns.values()].every((column) => !column || column.length === own.time.length),
  );
const member = z.object({ market: oneMarket, slots: z.instanceof(Int32Array) });
const basketSchema = z.object({ members: z.array(member).min(1) }).optional();

/** Where it came from may name a folder or a private address, and no run reads that. */
const withoutOrigin = <Own extends Pick<Dataset, 'source' | 'notes' | 'feed'>>(own: Own): Own => ({
  ...own,
  source: '',
  notes: [],
  feed: undefined,
});

export function encodePlans({ design, plans, dataset: whole }: Plans): Uint8Array {
  const dataset = { ...withoutOrigin(whole), members: whole.members?.map(withoutOrigin) };
  return gzipSync(JSON.stringify({ design, plans, dataset }), { level: 1 });
}

export function decodePlans(bytes: Uint8Array): Plans {
  try {
    const plans = JSON.parse(gunzipSync(bytes, { maxOutputLength: MOST_PLAN_BYTES }).toString());
    // The copy that a schema makes lacks what it does not name.
    plansSchema.parse(plans);
    return plans;
  } catch {
    throw new UserError('queue-damaged', { part: 'plans' });
  }
}

const WHOLE_NUMBERS = { Int32Array, Uint8Array };

/** Whatever fields a market has. Each value that JSON lacks becomes an object with a `$`. */
export function encodeBars(market: Market): Uint8Array {
  // The four prices of ticks are one array.
  const names = new Map<Float64Array | Int32Array | Uint8Array, string>();
  const manifest = JSON.stringify(market, (_, value) => {
    if (value instanceof Map) return { $: 'Map', entries: [...value] };
    if (typeof value === 'number' && !Number.isFinite(value)) return { $: 'Number', text: String(value) };
    if (!ArrayBuffer.isView(value)) return value;
    const array = value as Float64Array;
    if (!names.has(array)) names.set(array, String(names.size));
    return { $: array[Symbol.toStringTag], name: names.get(array) };
  });
  const bytes = [...names.keys()].reduce((sum, { length }) => sum + 8 * length, 0);
  if (bytes > MOST_BAR_BYTES) throw new UserError('queue-too-many-bars', { bytes, most: MOST_BAR_BYTES });
  const arrays = [...names].map(([array, name]) => [
    name,
    array instanceof Float64Array ? array : new Float64Array(array),
  ]);
  return pack(manifest, Object.fromEntries(arrays), new Date(2000, 0));
}

export async function decodeBars(bytes: Uint8Array): Promise<Market> {
  try {
    const { manifest, array } = await unpack(bytes, bytes.length);
    const market: Market = JSON.parse(manifest as string, (_, value) => {
      if (value?.$ === undefined) return value;
      if (value.$ === 'Map') return new Map(value.entries);
      if (value.$ === 'Number') return Number(value.text);
      if (value.$ === 'Float64Array') return array(value.name);
      return WHOLE_NUMBERS[value.$ as keyof typeof WHOLE_NUMBERS].from(array(value.name));
    });
    oneMarket.parse(market);
    basketSchema.parse(market.basket);
    return market;
  } catch {
    throw new UserError('queue-damaged', { part: 'bars' });
  }
}
