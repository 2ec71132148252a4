// Opening a model checks every byte of it, so a listing opens only the files that have changed since the last.
import { version } from '../../package.json';
import { readCached, writeCached } from './cache';
import { openEach, stampOf } from './files';
import { modelNames, modelPath, readModel } from './models';

const KEY = `models-${version}-2`;
/** Fewer than this are opened sooner than the index is written. */
const WORTH_WRITING = 10;

interface Entry {
  name: string;
  /** Changes whenever the file does. */
  stamp: string;
  createdAt: number;
  /** The model as JSON, which crosses processes many times faster than its objects do. */
  json: string;
}

let remembered: { workspace: string; entries: Entry[] } | undefined;
let lastListing: Promise<unknown> = Promise.resolve();

async function bringUpToDate(workspace: string) {
  const earlier =
    remembered?.workspace === workspace
      ? remembered.entries
      : await readCached(workspace, KEY, ({ manifest }) => manifest as Entry[]);
  const known = new Map(earlier?.map((entry) => [entry.stamp, entry]));
  let opened = 0;
  const { items, unreadable } = await openEach(await modelNames(workspace), async (name): Promise<Entry> => {
    const stamp = stampOf(modelPath(workspace, name));
    const entry = known.get(stamp);
    if (entry) return entry;
    const { info } = await readModel(workspace, name);
    opened++;
    return { name, stamp, createdAt: Date.parse(info.createdAt), json: JSON.stringify(info) };
  });
  const entries = items.sort((a, b) => b.createdAt - a.createdAt);
  remembered = { workspace, entries };
  // A workspace that cannot be written can still be listed.
  if (opened >= WORTH_WRITING) await writeCached(workspace, KEY, entries, {}).catch(() => {});
  return { entries, unreadable };
}

/** Newest first. Listings take turns, so that two do not open the same files. */
export function indexModels(workspace: string): ReturnType<typeof bringUpToDate> {
  const listing = lastListing.then(() => bringUpToDate(workspace));
  lastListing = listing.catch(() => {});
  return listing;
}
