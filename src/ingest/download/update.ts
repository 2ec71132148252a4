// Brings a downloaded dataset or basket up to date, from the sources that its record names.
import type { Dataset } from '../../contract/datasets';
import type { Changes } from '../../contract/download';
import { UserError } from '../../contract/errors';
import { feedsOf } from '../../contract/sources';
import { readDataset } from '../../workspace/datasets';
import { carryOut, type Outcome, type Plan } from './dataset';
import { providersFor } from './sources';

/** A follower asks again by itself, and must soon know that its feed is stale. */
const ATTEMPTS = 3;

/** A basket's members that came from files are left as they are. */
export function planUpdate(base: Dataset): Plan {
  const { name, interval, members } = base;
  if (feedsOf(base).length === 0 || interval === null) throw new UserError('not-downloaded', { name });
  const parts = (members ?? [base]).flatMap((one) => (one.feed ? { name: one.name, feed: one.feed, base: one } : []));
  return { name, interval, parts, base, isBasket: members !== undefined };
}

/**
 * Adds the closed bars and the funding rates that are new, and takes the source's revisions of the latest bars.
 * `dataset` is the newest version. A signal ends it with a `Cancelled`.
 */
export async function updateDownload(
  workspace: string,
  name: string,
  { signal = new AbortController().signal }: { signal?: AbortSignal } = {},
): Promise<Changes & Omit<Outcome, 'changes'>> {
  const context = { workspace, signal, report() {}, providerOf: providersFor({ signal, attempts: ATTEMPTS }) };
  const { changes, ...rest } = await carryOut(planUpdate(await readDataset(workspace, name)), context);
  return { ...changes, ...rest };
}
