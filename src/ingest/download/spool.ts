// What a long download has fetched so far, so that it goes on from there after a stop, a failure or a kill.
import { createReadStream, existsSync } from 'node:fs';
import { appendFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { makeFolder, namesIn, remove, removeIfEmpty } from '../../workspace/files';
import { hashOf, sha256 } from '../../workspace/hash';

const EXTENSION = '.spool';
const KEPT_MS = 7 * 86_400_000;

const folderOf = (workspace: string): string => join(workspace, 'downloads');
const prefixOf = (name: string): string => sha256(name).slice(0, 16);

/** A line for each entry, after its checksum. One that a kill cut short is passed over. */
export class Spool {
  private readonly path: string;

  /** @param request all that the entries depend on */
  constructor(
    private readonly workspace: string,
    dataset: string,
    request: unknown[],
  ) {
    this.path = join(folderOf(workspace), `${prefixOf(dataset)}-${hashOf(request).slice(0, 16)}${EXTENSION}`);
  }

  async add(entry: unknown): Promise<void> {
    const json = JSON.stringify(entry);
    await makeFolder(folderOf(this.workspace));
    await appendFile(this.path, `\n${sha256(json)} ${json}`);
  }

  async *entries<Entry>(): AsyncGenerator<Entry> {
    if (!existsSync(this.path)) return;
    for await (const line of createInterface({ input: createReadStream(this.path), crlfDelay: Infinity })) {
      const json = line.slice(65);
      if (line.startsWith(sha256(json))) yield JSON.parse(json);
    }
  }
}

/** Removes a dataset's spools once it is saved, and any that were given up long ago. */
export async function clearSpools(workspace: string, dataset: string): Promise<void> {
  const folder = folderOf(workspace);
  for (const name of (await namesIn(folder, EXTENSION)).filter((name) => /^[\da-f]{16}-[\da-f]{16}$/.test(name))) {
    const path = join(folder, name + EXTENSION);
    const age = Date.now() - ((await stat(path).catch(() => null))?.mtimeMs ?? 0);
    if (name.startsWith(prefixOf(dataset)) || age > KEPT_MS) await remove(path);
  }
  await removeIfEmpty(folder);
}
