// Brings a forward test's dataset up to date, from its source or from a watched folder.
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Dataset } from '../../contract/datasets';
import { hasCode, UserError } from '../../contract/errors';
import { message } from '../../contract/messages';
import { operations } from '../../contract/operations';
import { feedsOf } from '../../contract/sources';
import type { WrittenAt } from '../../simulation/forward/deadlines';
import { readDataset } from '../../workspace/datasets';
import { asUserError } from '../../workspace/system-errors';
import type { Context } from '../handler';
import type { Status } from './status';

/** A file that has changed more recently may still be being written. */
const SETTLING_MS = 300;
/** Hidden files, and those that browsers, editors and spreadsheets write on the way to another. */
const PASSING_FILE = /^[.~]|\.(?:tmp|part|partial|crdownload|lock|swp|bak)$|~$/i;

async function listFiles(folder: string) {
  const entries = await readdir(folder).catch(() =>
    Promise.reject(new UserError('forward-bad-folder', { folder, problem: 'missing' })),
  );
  const files = [];
  for (const name of entries.filter((name) => !PASSING_FILE.test(name))) {
    const found = await stat(join(folder, name)).catch(() => null);
    if (found?.isFile() && found.size > 0) files.push({ name, size: found.size, modified: found.mtimeMs });
  }
  return files.sort((a, b) => a.modified - b.modified || a.name.localeCompare(b.name));
}

const isAsBefore = (file: { size: number; modified: number }, before?: typeof file): boolean =>
  file.size === before?.size && file.modified === before.modified;

async function append(name: string, files: string[], context: Context): Promise<void> {
  const [ingest, base] = [await import('../../ingest'), await readDataset(context.workspace, name)];
  const input = operations.importDataset.input.parse({ files, name, append: true });
  try {
    await (base.members ? ingest.appendToBasket : ingest.appendToDataset)(input, { ...context, report() {} }, base);
  } catch (error) {
    if (!hasCode(error, 'append-nothing-new', 'basket-nothing-new')) throw asUserError(error as Error);
  }
}

const isOwnFault = (error: unknown): error is UserError =>
  error instanceof UserError &&
  !hasCode(error, 'cancelled', 'locked', 'lock-lost', 'not-found', 'dataset-changed-meanwhile');

/** A bad file holds up no other. */
export async function takeFiles(
  folder: string,
  dataset: string,
  status: Pick<Status, 'files'>,
  context: Context,
): Promise<void> {
  let files = await listFiles(folder);
  const isFresh = (file: (typeof files)[number]): boolean => !isAsBefore(file, status.files[file.name]);
  const isYoung = ({ modified }: (typeof files)[number]): boolean => Math.abs(Date.now() - modified) < SETTLING_MS;
  let changed = files.filter(isFresh);
  if (changed.some(isYoung)) {
    await setTimeout(SETTLING_MS);
    files = await listFiles(folder);
    changed = changed.filter((file) =>
      isAsBefore(
        file,
        files.find(({ name }) => name === file.name),
      ),
    );
  }
  status.files = Object.fromEntries(
    Object.entries(status.files).filter(([name]) => files.some((file) => file.name === name)),
  );

  async function take(some: typeof files): Promise<void> {
    let refusal;
    try {
      await append(
        dataset,
        some.map(({ name }) => join(folder, name)),
        context,
      );
    } catch (error) {
      if (!isOwnFault(error)) throw error;
      if (some.length > 1) {
        for (const file of some) await take([file]);
        return;
      }
      refusal = message('forward-file-refused', { file: some[0].name, cause: error.reason });
    }
    for (const { name, size, modified } of some) status.files[name] = { size, modified, refusal };
  }
  if (changed.length > 0) await take(changed);
}

/** Those of them that were not downloaded are left as they are. */
export async function download(datasets: string[], { workspace, signal }: Context): Promise<void> {
  for (const name of new Set(datasets)) {
    if (feedsOf(await readDataset(workspace, name)).length === 0) continue;
    await (await import('../../ingest/download/update')).updateDownload(workspace, name, { signal });
  }
}

/** A file that is named after one member tells nothing of the others. */
export function writtenAt({ files }: Pick<Status, 'files'>, { members = [] }: Dataset): WrittenAt {
  const isNamedAfter = (file: string, name: string): boolean =>
    file.startsWith(name) && /^[-_. ]/.test(file.slice(name.length));
  const taken = Object.entries(files).flatMap(([file, { modified, refusal }]) =>
    refusal ? [] : { modified, owners: members.filter(({ name }) => isNamedAfter(file, name)).map(({ name }) => name) },
  );
  return ({ name }) => {
    const own = taken.filter(({ owners }) => owners.length === 0 || owners.includes(name));
    return own.length > 0 ? 1000 * own.reduce((latest, { modified }) => Math.max(latest, modified), 0) : undefined;
  };
}
