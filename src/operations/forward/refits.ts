// A forward test's scheduled refits. Its models stay in its own folder.
import { existsSync } from 'node:fs';
import { UserError } from '../../contract/errors';
import { DAY } from '../../contract/time';
import { parseInterval } from '../../market/intervals';
import { trainRefit } from '../../research/refit';
import { openRefitSource, type RefitSource, sourceOfRefitted } from '../../research/refit/source';
import type { Follower } from '../../simulation/forward/follower';
import type { ForwardFolder, ForwardRecord } from '../../workspace/forward';
import { readModel } from '../../workspace/models';
import type { Context } from '../handler';

/** Null for "never". */
export function parseRefitEvery(
  given: string,
  { source, dataset }: Pick<ForwardRecord, 'source' | 'dataset'>,
): number | null {
  if (given === 'never') return null;
  if (source.kind === 'rule') throw new UserError('forward-rule-refits');
  const every = /^\d+ ?[mhHdDwW]$/.test(given) && parseFloat(given) > 0 ? parseInterval(given) : null;
  if (every === null || every < Math.min(DAY, dataset.interval)) throw new UserError('forward-refit-every', { given });
  return every;
}

/** A refitted model has its recipe in it. Any other's is read from the workspace, once, and kept. */
export async function recipeOf(folder: ForwardFolder, { source }: Pick<ForwardRecord, 'source'>): Promise<RefitSource> {
  const [{ workspace }, { info }] = [folder, await folder.readModel(0)];
  if (info.refitted) return sourceOfRefitted(workspace, info, info.refitted);
  const kept = await folder.readNotes<RefitSource>('recipe');
  if (kept) return kept;
  const stored = await readModel(workspace, source.name).catch(() => null);
  if (stored?.info.weightsHash !== info.weightsHash) throw new UserError('forward-recipe-lost', { model: source.name });
  const recipe = await openRefitSource(workspace, source.name, 'model');
  await folder.writeNotes('recipe', recipe);
  return recipe;
}

/** Trains on the bars up to the last that was decided, and no further, though later ones may be waiting. */
export async function refitFollower(
  folder: ForwardFolder,
  record: ForwardRecord,
  follower: Follower,
  context: Context,
) {
  const { after, model } = follower.standing;
  // A kill may have come between the saving of this one and its first decision.
  if (!existsSync(folder.modelPath(model + 1))) {
    const request = { source: record.source.name, dataset: record.dataset.name, until: after };
    await folder.writeModel(
      model + 1,
      await trainRefit(folder.workspace, await recipeOf(folder, record), request, context),
    );
  }
  await follower.takeModel(model + 1);
  await follower.saveSnapshot();
}
