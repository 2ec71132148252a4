import type { Judgement } from '../../contract/verdict';
import type { Rows } from '../../market/ranges';
import { judge, unseenRows } from '../judge';
import type { Reckoning } from './reckoning';
import type { Track } from './subject';

/** The subject's verdict, and then each compared model's, on as much of the result's range as it never saw. */
export async function judgeAll(workspace: string, reckoning: Reckoning): Promise<(Judgement | null)[]> {
  const { inspection, market, track, compared } = reckoning;
  const { dataset, accounting, ranges } = inspection;
  const result = ranges.find(({ outOfSample }) => outOfSample);
  const shown: [Track, Rows | null][] = [
    ...compared.map(({ info, track }): [Track, Rows | null] => [
      track,
      unseenRows(info, market, result ?? inspection.rows),
    ]),
    // Last, so that its count of trials takes in the models shown beside it.
    [track, result ?? null],
  ];
  const verdicts = [];
  for (const [{ positions }, rows] of shown) {
    verdicts.push(rows && (await judge(workspace, { dataset, market, accounting, positions, rows })));
  }
  return [...verdicts.slice(-1), ...verdicts.slice(0, -1)];
}
