// A stored study, opened again: to resume it, or as an ordinary backtest.
import { datasetWarnings } from '../../contract/dataset-warnings';
import { UserError } from '../../contract/errors';
import { checkSettings } from '../../agents/registry';
import type { Rows } from '../../market/ranges';
import type { StudyResults } from '../../contract/studies';
import { joined, testRows } from './walk-forward';
import { loadMarket } from '../../workspace/markets';
import { readPlans, readStudy, type StoredStudy } from '../../workspace/studies';
import { withStoredCosts, versionsOf } from '../../simulation/dataset-versions';
import { changesSince } from '../../simulation/dataset-changes';
import { createStrategy, type Strategy, refuseTrainingSettings } from '../../simulation/strategy';
import { tradableModel } from '../../training/fit';
import { criteriaOf, resolveSettings } from '../../simulation/resolve';
import type { Dataset } from '../../contract/datasets';
import { type Plan, restorePlan } from '../../training/plan';
import { plansOfFormat1 } from './format-1';
import {
  columnsChosen,
  ensemblePositions,
  foldRows,
  inTest,
  readSeeds,
  recipeOfStudy,
  type RunInput,
  type SeedReader,
  storedSeeds,
  type StudyInput,
  ensembleOfFold,
} from './runs';

export async function plansOf(workspace: string, name: string, stored: StoredStudy, dataset: Dataset) {
  if (!stored.trialKey) return plansOfFormat1(stored.design, dataset);
  return ((await readPlans(workspace, name)) as Plan[][]).map((ofFold) => ofFold.map(restorePlan));
}

/** @param dataset as the study was made on it */
export async function loadInput(
  workspace: string,
  name: string,
  stored: StoredStudy,
  dataset: Dataset,
): Promise<StudyInput> {
  const [market, plans] = [await loadMarket(workspace, dataset), await plansOf(workspace, name, stored, dataset)];
  return { workspace, name, design: stored.design, plans, dataset, market };
}

export async function openStudy(workspace: string, name: string) {
  const stored = await readStudy(workspace, name);
  const versions = await versionsOf(workspace, { ...stored.design, createdAt: stored.createdAt });
  return {
    input: await loadInput(workspace, name, stored, versions.original),
    stored,
    changes: changesSince(versions, 'study'),
  };
}

/** A finished study's positions, as its runs stored them. */
export async function storedRecord(input: StudyInput, { byFold }: StudyResults): Promise<Float32Array> {
  const ensembles = [];
  for (const [fold, { chosen }] of byFold.entries()) {
    const seeds = (await readSeeds(input, fold, chosen)).filter((run) => run !== null);
    ensembles.push(inTest(input.design, fold, await ensemblePositions(input, fold, chosen, seeds)));
  }
  return joined(input.design, ensembles);
}

/** Some of a record's rows, and the model that decides them. */
export interface StudySegment {
  /** The fold's test range, as rows of the dataset. */
  rows: Rows;
  /** Its pass covers `strategy.rows`: give `decisionsOf` and `explain` the market sliced to those, and count bars from their start. */
  strategy: Strategy & { rows: Rows };
}

/** A finished study's record: one range on one running account, decided by each fold's ensemble in turn. */
export async function segmentsOf(
  input: RunInput,
  { byFold, criteria }: Pick<StudyResults, 'byFold'> & Pick<StoredStudy, 'criteria'>,
  seedsOf: SeedReader,
  given: Record<string, unknown>,
) {
  const { design, dataset, market } = input;
  const segments: StudySegment[] = [];
  for (const [fold, { chosen }] of byFold.entries()) {
    const { plan, fitted } = await ensembleOfFold(input, fold, chosen, seedsOf);
    const strategy = {
      ...createStrategy(tradableModel(plan, fitted.members), dataset, given),
      rows: foldRows(design, fold),
    };
    segments.push({ rows: design.folds[fold].test, strategy });
  }
  const resolved = resolveSettings({
    given,
    model: segments[0].strategy.model.info,
    instrument: dataset.instrument,
    dataset,
  });
  const { accounting } = withStoredCosts(resolved, design.accounting, given);
  const inputs = columnsChosen(input, { byFold });
  return {
    dataset,
    market,
    accounting,
    rows: testRows(design),
    segments,
    criteria: criteriaOf({ ...criteria, ...checkSettings(given) }),
    inputs,
    recipe: recipeOfStudy(input),
    warnings: datasetWarnings(dataset, inputs),
  };
}

export async function studySegments(workspace: string, name: string, given: Record<string, unknown> = {}) {
  refuseTrainingSettings(given);
  const { input, stored, changes } = await openStudy(workspace, name);
  const { results, criteria, judged } = stored;
  if (!judged) throw new UserError('study-unfinished', { name });
  const record = await segmentsOf(input, { ...results, criteria }, storedSeeds(input), given);
  return { ...record, warnings: [...record.warnings, ...changes], netProfit: results.metrics?.netProfit };
}
