// Takes a study from wherever it has got to, to its verdict.
import type { Monitor } from '../../contract/events';
import { modelIdentity } from '../../contract/identity';
import { type FoldOutcome, settleFold, sumUp, testRows } from './walk-forward';
import { saveModel } from '../../workspace/models';
import { finishedRuns, type StoredStudy, writeStudy } from '../../workspace/studies';
import { footprintOf, logTrial, searchedKey } from '../../workspace/trials';
import { cacheDecisions } from '../../simulation/decisions';
import { noteSignals } from '../trials';
import { noteTakingUp } from '../taking-up';
import { concludeStudy } from './conclusion';
import { auditBasis, trialKeyOf } from './show-study';
import { type Executor, onThreads } from './executor';
import { allRuns, type StudyInput, readSeeds, recipeOfStudy, runName, storedSeeds, storeRun } from './runs';

export type StudyOptions = Monitor & { threads: number; executor?: Executor };

/** A study that is stopped because its first folds look poor has still been a trial. */
async function logStudy(input: StudyInput, key: string): Promise<void> {
  const { workspace, design, dataset, market } = input;
  const where = footprintOf(dataset, market, testRows(design));
  await logTrial(workspace, where, [key]);
  await noteTakingUp(workspace, { where, recipe: recipeOfStudy(input) });
  // Later folds validate on earlier folds' test bars, so whoever reads the search has seen each setting's result on them.
  const searched = design.candidates.length > 1 ? design.candidates.keys() : [];
  for (const candidate of searched) await logTrial(workspace, where, [searchedKey(key, candidate)]);
}

/** Saves the last fold's ensemble, and judges the record. */
async function conclude(input: StudyInput, study: StoredStudy, outcomes: FoldOutcome[]): Promise<StoredStudy> {
  const { workspace, name, design, dataset, market } = input;
  const finished = { outcomes, byFold: study.results.byFold, criteria: study.criteria, trialKey: trialKeyOf(study) };
  const { judgement, figures, model, strategy, decisions, ofModel } = await concludeStudy(
    input,
    finished,
    storedSeeds(input),
  );
  await noteSignals(workspace, ofModel);
  await cacheDecisions(workspace, strategy, decisions);
  const results = { ...study.results, ...figures, model: (await saveModel(workspace, name, model, 'rename')).name };
  const { evidence, verdict, trials, minSharpe } = judgement;
  const first = { verdict, trials, minSharpe };
  const judged = {
    evidence,
    footprint: footprintOf(dataset, market, testRows(design)),
    first,
    basis: auditBasis(dataset),
  };
  return { ...study, results, judged, savedModel: modelIdentity(model.info) };
}

/** The caller owns the study. Whatever is finished is on disk at every moment. */
export async function runStudy(input: StudyInput, stored: StoredStudy, options: StudyOptions): Promise<void> {
  const { workspace, name, design, market } = input;
  const done = new Set(await finishedRuns(workspace, name));
  const runs = allRuns(design);
  const outcomes: FoldOutcome[] = [];
  let study = stored;

  async function settleFinishedFolds(): Promise<void> {
    const isFinished = (fold: number): boolean => runs.every((id) => id.fold !== fold || done.has(runName(id)));
    const before = outcomes.length;
    for (let fold = before; fold < design.folds.length && isFinished(fold); fold++) {
      outcomes.push(await settleFold(input, fold, (candidate) => readSeeds(input, fold, candidate)));
    }
    if (outcomes.length === before) return;
    if (before === 0) await logStudy(input, trialKeyOf(study));
    study = { ...study, results: { ...study.results, ...sumUp(market, design, outcomes) } };
    await writeStudy(workspace, name, study);
  }

  const failure = new AbortController();
  let settling = settleFinishedFolds();
  await settling;
  const { executor = onThreads } = options;
  await executor(
    input,
    runs.filter((id) => !done.has(runName(id))),
    {
      ...options,
      signal: AbortSignal.any([options.signal, failure.signal]),
      alreadyDone: done.size,
      async onFinished(id, outcome) {
        await storeRun(input, id, outcome);
        done.add(runName(id));
        settling = settling.then(settleFinishedFolds).catch((error) => failure.abort(error));
      },
    },
  ).finally(() => settling);
  failure.signal.throwIfAborted();

  if (outcomes.length < design.folds.length) return;
  options.report({ stage: 'Judging', fraction: null });
  await writeStudy(workspace, name, await conclude(input, study, outcomes));
}
