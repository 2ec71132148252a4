// Funding rates are stored under the hash of their text, so that a result finds the very rates that it was made with.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../contract/errors';
import type { Funding } from '../contract/instrument';
import type { FundingRates } from '../market/funding';
import { remove, writeAtomically } from './files';
import { sha256 } from './hash';
import { isInMemory, type Store } from './store';

const pathOf = (workspace: string, id: string): string => join(workspace, 'datasets', 'funding', `${id}.json`);

/** Returns their id. */
export async function saveFunding(workspace: Store, rates: FundingRates): Promise<string> {
  const text = JSON.stringify(rates);
  const id = sha256(text);
  if (isInMemory(workspace)) workspace.funding.set(id, rates);
  else await writeAtomically(pathOf(workspace, id), text);
  return id;
}

export async function readFunding(workspace: Store, { id, source }: Funding): Promise<FundingRates> {
  if (isInMemory(workspace)) return workspace.funding.get(id) as FundingRates;
  const text = await readFile(pathOf(workspace, id), 'utf8').catch((error) =>
    error.code === 'ENOENT' ? '' : Promise.reject(error),
  );
  if (sha256(text) !== id) throw new UserError('funding-lost', { source });
  return JSON.parse(text);
}

/** Takes in rates that were saved to a scratch folder, if these were. */
export async function adoptFunding(workspace: Store, scratch: string, funding: Funding): Promise<void> {
  if (existsSync(pathOf(scratch, funding.id))) await saveFunding(workspace, await readFunding(scratch, funding));
}

/** Removes the rates that a deleted record named, unless one of the others does too. */
export async function removeFunding(workspace: string, record: string, others: string[]): Promise<void> {
  for (const [, id] of record.matchAll(/"id":\s*"([0-9a-f]{64})"/g))
    if (!others.some((other) => other.includes(id))) await remove(pathOf(workspace, id));
}
