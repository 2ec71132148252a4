// A study whose runs are all done: its verdict, its figures and its model. Nothing here is stored but a workspace's trial.
import type { StudyResults } from '../../contract/studies';
import type { Criteria } from '../../contract/verdict';
import { provenanceOf } from '../../simulation/sources/model';
import { createStrategy } from '../../simulation/strategy';
import { contributionsOf } from '../../trading/contributions';
import { buildModel } from '../../training/fit';
import type { Store } from '../../workspace/store';
import { judge, markRanges } from '../judge';
import { keyOf } from '../trials';
import { backtestOnTestRanges } from './rivals';
import { columnsChosen, ensembleOfFold, recipeOfStudy, type SeedReader, type StudyInput } from './runs';
import { type FoldOutcome, overfittingOf, recordOf, testRows } from './walk-forward';

interface Finished {
  outcomes: FoldOutcome[];
  byFold: StudyResults['byFold'];
  criteria: Criteria;
  /** Its name in the log of trials. */
  trialKey: string;
}

/** Judges the record, and makes a model of the last fold's ensemble. */
export async function concludeStudy(input: StudyInput<Store>, finished: Finished, seedsOf: SeedReader) {
  const { workspace, name, design, dataset, market } = input;
  const [{ accounting }, { outcomes, criteria, trialKey }] = [design, finished];
  const [rows, positions, last] = [testRows(design), recordOf(design, outcomes), outcomes.length - 1];

  const { plan, fitted } = await ensembleOfFold(input, last, outcomes[last].chosen, seedsOf);
  // A model's ranges adjoin, so each gap counts as seen, with the range before it.
  const { train, validation, test } = plan.split;
  const split = { train: { ...train, end: validation.start }, validation: { ...validation, end: test.start }, test };
  const { model, decisions } = await buildModel({ ...plan, split }, dataset, market, fitted);
  model.info.isLastFold = true;
  model.info.notes = `The ensemble of ${design.seeds.length} seeds from the last fold of the study "${name}".`;
  // The model's test range is the end of the study's record, and so no trial of its own.
  const strategy = createStrategy(model, dataset);
  const ofModel = { market, accounting, positions: decisions.positions, ...provenanceOf(model.info, strategy) };
  const record = {
    ...{ dataset, market, accounting, positions, rows, criteria },
    inputs: columnsChosen(input, finished),
    recipe: recipeOfStudy(input),
    keys: [trialKey, keyOf(ofModel), ...(decisions.positions.some(Boolean) ? (ofModel.keys ?? []) : [])],
  };
  const judgement = await judge(workspace, record);
  markRanges(model.info, { ...judgement, summary: `Of its whole study: ${judgement.summary}` }, record);

  const { metrics, buyAndHold, ledgers } = backtestOnTestRanges(input, positions);
  const figures = {
    metrics,
    buyAndHold,
    contributions: contributionsOf(dataset, market, ledgers.strategy),
    pbo: overfittingOf(market, design, outcomes),
  };
  return { judgement, figures, positions, model, strategy, decisions, ofModel };
}
