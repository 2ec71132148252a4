// A folder of records that are only ever added. Each is named by its content, so a changed digit shows.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { UserError } from '../contract/errors';
import { namesIn, writeAtomically } from './files';
import { sha256 } from './hash';

export async function addToLog(folder: string, record: object): Promise<void> {
  const content = JSON.stringify(record);
  const path = join(folder, `${sha256(content)}.json`);
  if (!existsSync(path)) await writeAtomically(path, content);
}

export async function* readHashedLog<Entry>(folder: string, schema: z.ZodType<Entry>): AsyncGenerator<Entry> {
  for (const name of (await namesIn(folder, '.json')).filter((name) => /^[\da-f]{64}$/.test(name))) {
    const path = join(folder, `${name}.json`);
    const text = await readFile(path, 'utf8');
    if (sha256(text) !== name) throw new UserError('damaged', { kind: 'trials', path });
    yield schema.parse(JSON.parse(text));
  }
}
