// The text of a dataset's record. The newest version is written whole, and each other as it differs from the one above.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type Dataset, dataset } from '../contract/datasets';
import { type Instrument, INSTRUMENT_PRESETS } from '../contract/instrument';

/** Only a record with a basket in it has the latest format, which a Holdout that knows no baskets then refuses. */
export const RECORD_FORMAT = 3;
const FORMAT_WITHOUT_BASKETS = 2;

/** The name is the file's, so that renaming is one step. `importedAt` is read from the first version. */
const version = dataset.omit({ name: true, importedAt: true });
const versions = z.array(version).min(1);

export interface History {
  /** Newest first. */
  versions: Dataset[];
  /** Versions that were undone. They stay, for whatever was trained on them. */
  undone: Dataset[];
}

type Fields = Record<string, unknown>;
/** `without` names the fields that it lacks, and `shares` counts the first items of a list that are as above. */
type Difference = Fields & { without?: string[]; shares?: Record<string, number> };

/** A basket's members are written as they differ from those of the same symbols above. */
function besideNamesakes(members: unknown, above: unknown, change: (own: Fields, above: Fields) => Fields): Fields[] {
  const namesakes = new Map((above as Fields[]).map((member) => [member.name, member]));
  return (members as Fields[]).map((own) => ({ name: own.name, ...change(own, namesakes.get(own.name) ?? {}) }));
}

function differenceOf(fields: Fields, above: Fields): Difference {
  const difference: Difference = {};
  for (const key of Object.keys({ ...above, ...fields })) {
    const [value, other] = [fields[key], above[key]];
    if (isDeepStrictEqual(value, other)) continue;
    if (value === undefined) (difference.without ??= []).push(key);
    else if (key === 'members' && other) difference[key] = besideNamesakes(value, other, differenceOf);
    else if (Array.isArray(value) && Array.isArray(other)) {
      let count = 0;
      while (count < value.length && isDeepStrictEqual(value[count], other[count])) count++;
      if (count > 0) (difference.shares ??= {})[key] = count;
      difference[key] = value.slice(count);
    } else difference[key] = value;
  }
  return difference;
}

function restore({ without = [], shares = {}, ...changed }: Difference, above: Fields = {}): Fields {
  const inherited = Object.entries(above).filter(([key]) => !without.includes(key));
  const fields = { ...Object.fromEntries(inherited), ...changed };
  if (changed.members && above.members) fields.members = besideNamesakes(changed.members, above.members, restore);
  for (const [key, count] of Object.entries(shares))
    fields[key] = [...(above[key] as unknown[]).slice(0, count), ...(changed[key] as unknown[])];
  return fields;
}

/** A field a line, so that damage to one leaves the others legible. */
function formatVersion(fields: Fields): string {
  const lines = Object.entries(fields).map(([key, value]) => `      "${key}": ${JSON.stringify(value)}`);
  return `    {\n${lines.join(',\n')}\n    }`;
}

export function formatRecord({ versions: kept, undone }: History): string {
  // By way of JSON, so that a field that is undefined equals one that is absent.
  const all: Fields[] = JSON.parse(JSON.stringify(versions.parse([...kept, ...undone])));
  const written = all.map((fields, index) => (index === 0 ? fields : differenceOf(fields, all[index - 1])));
  const format = all.some(({ members }) => members) ? RECORD_FORMAT : FORMAT_WITHOUT_BASKETS;
  const head = `{\n  "format": ${format},\n  "undone": ${undone.length},\n  "versions": [`;
  return `${head}\n${written.map(formatVersion).join(',\n')}\n  ]\n}`;
}

/** Format 1 did not say where costs came from. Those that are exactly a preset's were never confirmed. */
function markPresetCosts(instrument: Instrument): Instrument {
  const preset = Object.values(INSTRUMENT_PRESETS).find((one) => isDeepStrictEqual(one.costs, instrument.costs));
  return preset ? { ...instrument, assumed: preset.assumed } : instrument;
}

/** Format 1 told only in a sentence of its report that the prices came from a column of bids or asks. */
const sideInNotes = ({ notes }: Fields): string | undefined =>
  /\b(?:close|price) from <?(?:best.?|close.?)?(bid|ask)/i.exec(String(notes))?.[1].toLowerCase();

const outline = z.object({
  format: z.number().default(1),
  undone: z.number().int().min(0).default(0),
  versions: z.array(z.record(z.string(), z.unknown())),
});

function wholeVersions({ format, versions }: z.infer<typeof outline>): Fields[] {
  let above: Fields | undefined;
  return versions.map((written) => {
    if (format > 1) return (above = restore(written, above));
    const { data } = version.shape.instrument.safeParse(written.instrument);
    return data ? { ...written, instrument: markPresetCosts(data), side: sideInNotes(written) } : written;
  });
}

/** A version that does not say when it was made was made with the one above it. */
const importedAtOf = ({ versions: written, undone }: z.infer<typeof outline>): string | undefined =>
  version.shape.createdAt.safeParse(
    written.slice(0, Math.max(1, written.length - undone)).findLast(({ createdAt }) => createdAt)?.createdAt,
  ).data;

function historyOf(name: string, all: z.infer<typeof version>[], record: z.infer<typeof outline>): History {
  const [importedAt, { undone }] = [importedAtOf(record), record];
  const named = all.map((one) => ({ name, ...one, importedAt }));
  const count = Math.max(1, all.length - undone);
  return { versions: named.slice(0, count), undone: named.slice(count) };
}

/**
 * Throws on any damage.
 * @param onlyNewest lets a basket's earlier versions go unread, since each may have hundreds of members
 */
export function parseRecord(name: string, text: string, onlyNewest = false): History {
  const record = outline.parse(JSON.parse(text));
  if (onlyNewest && record.format === RECORD_FORMAT)
    return historyOf(name, versions.parse(record.versions.slice(0, 1)), record);
  return historyOf(name, versions.parse(wholeVersions(record)), record);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The hashes that a record names, though it be damaged or of an unknown format. */
export const hashesIn = (text: string): string[] =>
  Array.from(text.matchAll(/"hash":\s*"([0-9a-f]{64})"/g), ([, hash]) => hash);

/** The same, less those of a basket's members, whose bars may be other datasets' too. */
export const versionHashesIn = (text: string): string[] => hashesIn(text.replace(/^ {6}"members":.*$/gm, ''));

export const formatOf = (text: string): number => Number(/"format":\s*(\d+)/.exec(text)?.[1] ?? 1);

/** Whether a JSON file among the records is plainly somebody else's. What is mere rubble may have been a record. */
export function isForeign(text: string): boolean {
  if (/"versions":\s*\[/.test(text) && hashesIn(text).length > 0) return false;
  const json = parsed(text) as Fields | null | undefined;
  if (json === undefined) return /^\s*(?:\[|\{\s*"(?!format"|versions")[^"]*"\s*:)/.test(text);
  const isNumbered = Number.isInteger(json?.format);
  return !(isNumbered && ('versions' in (json as Fields) || Object.keys(json as Fields).length === 1));
}

/** The fields of each version that can still be read from text that is not JSON, by the way that it was indented. */
function legibleVersions(text: string, format: number): Fields[] {
  const found: Fields[] = [];
  for (const block of text.split(/^ {4}\{\r?\n/m).slice(1)) {
    const [body, after] = block.split(/^ {4}\}/m);
    const fields = body.split(/^ {6}(?=")/m).map((field) => parsed(`{${field.replace(/,\s*$/, '')}}`));
    // A difference that has lost a field would pass for one in which that field did not change.
    if (format > 1 && found.length > 0 && (after === undefined || fields.includes(undefined))) break;
    found.push(Object.assign({}, ...fields));
  }
  return found;
}

export interface Salvage extends History {
  /** Those fields of the newest version that are sound. */
  newest: Partial<Dataset>;
}

/** What a damaged record still holds. */
export function salvageRecord(name: string, text: string): Salvage {
  const format = formatOf(text);
  const record = outline.safeParse(parsed(text)).data ?? { format, undone: 0, versions: legibleVersions(text, format) };
  let all: Fields[];
  try {
    all = wholeVersions(record);
  } catch {
    all = record.versions.slice(0, 1);
  }
  const sound = all.flatMap((fields) => version.safeParse(fields).data ?? []);
  const newest = Object.entries(version.shape).flatMap(([key, schema]) => {
    const { data } = schema.safeParse(all[0]?.[key]);
    return data === undefined ? [] : [[key, data]];
  });
  return { ...historyOf(name, sound, record), newest: Object.fromEntries(newest) };
}
