// The hashes that stored items name. The bars and funding rates among them must stay.
import { existsSync } from 'node:fs';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Dataset } from '../contract/datasets';
import { makeFolder } from './files';
import { sha256 } from './hash';
import { indexModels } from './model-index';

/** Each of these files has its JSON unpacked. Reading them as text finds the hashes even of one that will not open. */
const PLACES: [folder: string, file: RegExp][] = [
  ['runs', /\.checkpoint$/],
  ['studies', /study\.json$/],
  ['trash', /\.\w+$/],
  ['forward', /\.json$/],
  ['scratch', /^\.holdout-[^\\/]+\.partial$/],
];

/**
 * For long work that stores nothing until its end: keeps a version from being thinned out for as long as this process
 * lives, or until it marks another with the same key.
 */
export async function markInUse(workspace: string, key: string, dataset: Dataset): Promise<void> {
  if (!dataset.updates && !dataset.joins) return;
  const folder = join(workspace, 'scratch');
  await makeFolder(folder);
  // Named as a draft is, so that it is cleared once its process has ended.
  await writeFile(join(folder, `.holdout-${process.pid}-${sha256(key).slice(0, 8)}.partial`), JSON.stringify(dataset));
}

const hashesIn = (text: string): string[] =>
  // By way of a buffer, since a piece of a string keeps the whole of it in memory.
  Array.from(new Set(text.match(/"[\da-f]{64}"/g)), (quoted) => Buffer.from(quoted.slice(1, -1)).toString());

/** By each file's path, size and time, so that only those that changed are read again. */
let remembered = new Map<string, string[]>();

export async function hashesInUse(workspace: string): Promise<Set<string>> {
  const found = new Map<string, string[]>();
  for (const [name, pattern] of PLACES) {
    const folder = join(workspace, name);
    for (const file of existsSync(folder) ? await readdir(folder, { recursive: true }) : []) {
      const path = join(folder, file);
      const stats = pattern.test(file) ? await stat(path).catch(() => null) : null;
      if (!stats?.isFile()) continue;
      const stamp = [path, stats.size, stats.mtimeMs].join();
      found.set(stamp, remembered.get(stamp) ?? hashesIn(await readFile(path, 'latin1')));
    }
  }
  remembered = found;
  // Last, since a run becomes a model.
  const { entries } = await indexModels(workspace);
  return new Set([...[...found.values()].flat(), ...entries.flatMap(({ json }) => hashesIn(json))]);
}
