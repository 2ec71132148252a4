import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './setup/shell.js';

/** Two checkouts can share a version's number and still train differently, so a worker's version names its source too. */
export function defineSourceHash() {
  const files = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => file.replaceAll('\\', '/'));
  const hash = createHash('sha256');
  for (const file of files.sort()) hash.update(readFileSync(join(root, 'src', file), 'utf8').replaceAll('\r', ''));
  return { SOURCE_HASH: JSON.stringify(hash.digest('hex').slice(0, 8)) };
}
