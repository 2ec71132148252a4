import { parseTime } from '../market/clock';
import { readBars } from '../workspace/bar-files';
import type { DatasetVersions } from './dataset-versions';

const FEWEST_SHARED_BARS = 20;
/** A vendor may correct a few bars, and the last may have been unfinished. */
const LEAST_AGREEMENT = 0.95;

const agree = (a: number, b: number): boolean => a === b || Object.is(a, b) || Math.abs(a / b - 1) < 1e-6;

/**
 * Whether these are the same prices carried on, as an append or a fresh download gives, and not others under the name.
 * @param columns extra columns that must agree too, where both have them
 */
export async function continuesOriginal(
  workspace: string,
  { original, current }: DatasetVersions,
  columns: string[] = [],
): Promise<boolean> {
  if (current.hash === original.hash) return true;
  if (current.interval !== original.interval || parseTime(current.last.time) < parseTime(original.last.time))
    return false;
  if (original.members || current.members) {
    // A few members may have been dropped, or mended.
    let continued = 0;
    for (const own of original.members ?? []) {
      const namesake = current.members?.find(({ name }) => name === own.name);
      if (namesake && (await continuesOriginal(workspace, { original: own, current: namesake }, columns))) continued++;
    }
    return continued > (original.members?.length ?? 0) / 2;
  }
  const [old, now] = [await readBars(workspace, original), await readBars(workspace, current)];
  const pairs = [[old.close, now.close]];
  for (const name of columns) {
    const [before, after] = [old, now].map((bars) => bars.columns.get(name));
    if (before && after) pairs.push([before, after]);
  }
  let [shared, equal] = [0, 0];
  for (let [a, b] = [0, 0]; a < old.time.length && b < now.time.length;) {
    if (old.time[a] < now.time[b]) a++;
    else if (old.time[a] > now.time[b]) b++;
    else {
      if (pairs.every(([before, after]) => agree(before[a], after[b]))) equal++;
      [a, b, shared] = [a + 1, b + 1, shared + 1];
    }
  }
  return shared >= FEWEST_SHARED_BARS && equal >= LEAST_AGREEMENT * shared;
}
