// A refit's runs are those of one more fold of a study, which ends at the last bar and has no test range.
import { Cancelled, UserError } from '../../contract/errors';
import type { FitResult } from '../../training/fit';
import type { RunOptions } from '../../training/trainer';
import { performSideBySide } from '../run-pool';
import type { StudyOptions } from '../study/run-study';
import { allRuns, asEnsemble, fitRun, type RunId, type SeedRun, type StudyInput } from '../study/runs';
import { settleFold } from '../study/walk-forward';

type Run = (SeedRun & Pick<FitResult, 'summary'>) | null;

export async function performRun(input: StudyInput, id: RunId, options: RunOptions): Promise<Run> {
  const run = await fitRun(input, id, options);
  return run && { member: run.fitted.members[0], summary: run.fitted.summary, positions: run.positions.slice() };
}

/** Trains every candidate with every seed, and chooses among them as each fold of a study does. */
export async function fitEnsemble(input: StudyInput, options: StudyOptions) {
  const { candidates, seeds } = input.design;
  const runs = candidates.map((): Run[] => seeds.map(() => null));
  await performSideBySide({ thread: 'refit-thread', perform: performRun }, input, allRuns(input.design), {
    ...options,
    alreadyDone: 0,
    onFinished: ({ candidate, seed }, run) => void (runs[candidate][seed] = run),
  });
  if (options.signal.aborted) throw new Cancelled();
  if (runs.every((own) => own.includes(null))) throw new UserError('refit-diverged');
  const chosen = candidates.length > 1 ? (await settleFold(input, 0, async (one) => runs[one])).chosen : 0;
  return { chosen, fitted: asEnsemble(runs[chosen].filter((run) => run !== null)) };
}
