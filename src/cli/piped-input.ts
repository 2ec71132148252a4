// Standard input and other pipes, which can be read only once. Holdout reads a file more often, so they are copied to one.
import { createReadStream, createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

const isStandardInput = (given: string): boolean => given === '-' || given === '/dev/stdin';

/** The path itself, or that of a copy which lasts until the command ends. */
export async function asPlainFile(given: string, path: string): Promise<string> {
  // Of a path that cannot be read, its reader tells.
  if (!isStandardInput(given) && !(await stat(path).catch(() => null))?.isFIFO()) return path;
  const folder = mkdtempSync(join(tmpdir(), 'holdout-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const copy = join(folder, isStandardInput(given) ? 'standard input' : 'pipe');
  await pipeline(isStandardInput(given) ? process.stdin : createReadStream(path), createWriteStream(copy));
  return copy;
}
