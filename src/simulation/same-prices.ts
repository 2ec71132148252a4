import { parseTime } from '../market/clock';
import { readBars } from '../workspace/bar-files';
import type { DatasetVersions } from './dataset-versions';

const FEWEST_SHARED_BARS = 20;
/** A vendor may correct a few bars, and the last may have been unfinished. */
const LEAST_AGREEMENT = 0.95;

/** Whether these are the same prices carried on, as an append or a fresh download gives, and not others under the name. */
export async function continuesOriginal(workspace: string, { original, current }: DatasetVersions): Promise<boolean> {
  if (current.hash === original.hash) return true;
  if (current.interval !== original.interval || parseTime(current.last.time) < parseTime(original.last.time))
    return false;
  if (original.members || current.members) {
    // A few members may have been dropped, or mended.
    let continued = 0;
    for (const own of original.members ?? []) {
      const namesake = current.members?.find(({ name }) => name === own.name);
      if (namesake && (await continuesOriginal(workspace, { original: own, current: namesake }))) continued++;
    }
    return continued > (original.members?.length ?? 0) / 2;
  }
  const [old, now] = [await readBars(workspace, original), await readBars(workspace, current)];
  let [shared, equal] = [0, 0];
  for (let [a, b] = [0, 0]; a < old.time.length && b < now.time.length;) {
    if (old.time[a] < now.time[b]) a++;
    else if (old.time[a] > now.time[b]) b++;
    else [shared, equal] = [shared + 1, equal + Number(Math.abs(old.close[a++] / now.close[b++] - 1) < 1e-6)];
  }
  return shared >= FEWEST_SHARED_BARS && equal >= LEAST_AGREEMENT * shared;
}
