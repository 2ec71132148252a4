import { z } from 'zod';
import { against } from '../contract/rivals';
import { marked } from '../contract/verdict';
import { inWords } from '../presentation/messages';
import { performSideBySide } from '../research/run-pool';
import { concludeStudy } from '../research/study/conclusion';
import { STUDY_RUN } from '../research/study/executor';
import { segmentsOf } from '../research/study/open-study';
import { keyOfPlans, planStudy, settleAgainst, warningsOf } from '../research/study/plan-study';
import { rivalsOf } from '../research/study/rivals';
import { allRuns, columnsChosen, type RunOutcome, runName, type SeedReader } from '../research/study/runs';
import { summaryOf } from '../research/study/show-study';
import { type FoldOutcome, settleFold, sumUp } from '../research/study/walk-forward';
import { criteriaOf } from '../simulation/resolve';
import { studySource } from '../simulation/sources/study';
import { heldBars } from './bars';
import { monitorOf, noticesOf, readOptions, refuseIfStopped, settingsOf, trialWarnings, worded } from './calls';
import { issueModel } from './models';
import { heldStudies } from './sources';
import { recipeOptions } from './train';
import type { Bars, Study, StudyOptions } from './types';

const values = z.union([z.array(z.unknown()), z.string()], 'it must be an array of values, or text such as "1..10"');

/** As `--vary` takes them. */
const vary = z
  .record(z.string(), values)
  .default({})
  .transform((axes) =>
    Object.entries(axes).map(([key, given]) => `${key}=${typeof given === 'string' ? given : JSON.stringify(given)}`),
  );

export const study = worded(async (bars: Bars, given?: StudyOptions): Promise<Study> => {
  const held = heldBars.open(bars);
  const options = readOptions({ ...recipeOptions, vary, against }, given);
  const [monitor, settings] = [monitorOf(options), settingsOf(options)];
  const { name } = held.dataset;
  const { resolved, ...planned } = await planStudy(held.store, { ...options, settings, dataset: name });
  const input = { ...planned, name };
  const { design, plans, dataset, market } = input;
  const pool = { ...monitor, threads: resolved.settings.threads ?? monitor.threads };

  const runs = new Map<string, RunOutcome>();
  await performSideBySide(STUDY_RUN, { design, plans, dataset, market }, allRuns(design), {
    ...pool,
    alreadyDone: 0,
    onFinished: (id, outcome) => void runs.set(runName(id), outcome),
  });
  await refuseIfStopped(monitor);
  const seedsOf: SeedReader = async (fold, candidate) =>
    design.seeds.map((_, seed) => runs.get(runName({ fold, candidate, seed })) ?? null);

  monitor.report({ stage: 'Judging', fraction: null });
  const outcomes: FoldOutcome[] = [];
  for (const fold of design.folds.keys()) outcomes.push(await settleFold(input, fold, (one) => seedsOf(fold, one)));
  // Only the chosen runs are needed again, and the caller may keep the study for long.
  for (const id of allRuns(design)) if (id.candidate !== outcomes[id.fold].chosen) runs.delete(runName(id));
  const [{ byFold }, criteria] = [sumUp(market, design, outcomes), criteriaOf(resolved.settings)];
  const finished = { outcomes, byFold, criteria, trialKey: keyOfPlans(design, plans) };
  const { judgement, figures, positions, model } = await concludeStudy(input, finished, seedsOf);

  const formulas = await settleAgainst(held.store, options.against ?? [], dataset);
  const rivals = await rivalsOf(input, positions, { against: formulas, earlier: [] }, pool);
  const metrics = marked(figures.metrics, judgement);
  const warnings = [...warningsOf(input, columnsChosen(input, finished)), ...trialWarnings(judgement, settings)];
  const { folds, candidates, accounting } = design;
  const result: Study = {
    ...judgement,
    ...inWords({ ...figures, metrics, folds, candidates, byFold, accounting }, 'library'),
    rivals: rivals.map((rival) => ({ ...rival, warnings: noticesOf(rival.warnings) })),
    rivalsSummary: inWords(summaryOf(rivals, metrics), 'library'),
    model: issueModel(model, {}),
    warnings: noticesOf(warnings),
  };
  const sourceWith = async (other: Record<string, unknown>) =>
    studySource(name, await segmentsOf(input, { byFold, criteria }, seedsOf, other), false);
  return heldStudies.issue(result, { bars: held, sourceWith });
});
