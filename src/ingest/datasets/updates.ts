// A dataset that grows by a bar at a time keeps few of its versions, or each addition would be slower than the last.
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { endsRound, thinUpdates } from '../../workspace/datasets';
import { isFollowed } from '../../workspace/forward';

/** Appends that feed a forward test count as updates. Gives the `updates` of what follows a version, or a member of it. */
export async function updateCounter(workspace: string, { name }: Dataset) {
  const counts = await isFollowed(workspace, name);
  return ({ updates = 0 }: Pick<Dataset, 'updates'>) => (counts ? updates + 1 : undefined);
}

/** Call it once a version is saved. */
export async function thinAfter(workspace: string, saved: Dataset): Promise<Dataset> {
  if (!endsRound(saved)) return saved;
  const { hashesInUse } = await import('../../workspace/in-use');
  // The bars are saved, and the next round will tidy what this one could not.
  await thinUpdates(workspace, saved.name, () => hashesInUse(workspace)).catch((error) => {
    if (!error.syscall && !(error instanceof UserError)) throw error;
  });
  return saved;
}
