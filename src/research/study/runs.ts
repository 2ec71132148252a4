// One run of a study: a fold, a candidate and a seed.
import { Diverged, type RunOptions } from '../../training/trainer';
import type { Dataset } from '../../contract/datasets';
import { Cancelled } from '../../contract/errors';
import type { Member } from '../../contract/members';
import type { StudyDesign, StudyResults } from '../../contract/studies';
import { widthOf } from '../../market/basket';
import type { Market } from '../../market/bars';
import { type Rows, sliceMarket } from '../../market/ranges';
import { readStudyRun, writeStudyRun } from '../../workspace/studies';
import type { Store } from '../../workspace/store';
import { hasStops } from '../../contract/stops';
import { medianPositions } from '../../agents/ensemble';
import { decide } from '../../simulation/decisions';
import { recipeOf } from '../../simulation/signals';
import { createStrategy } from '../../simulation/strategy';
import { fitModel, type FitResult, tradableModel } from '../../training/fit';
import type { Plan } from '../../training/plan';
import { columnsRead } from '../../features/catalogue';
import type { Split } from '../../simulation/split';

/** What every run of a study needs. It is plain data, so that threads can be sent it. */
export interface StudyInput<Where extends Store = string> {
  workspace: Where;
  name: string;
  design: StudyDesign;
  /** By fold, and then by candidate. */
  plans: Plan[][];
  dataset: Dataset;
  market: Market;
}

/** A run reads and writes no workspace. */
export type RunInput = Omit<StudyInput, 'workspace' | 'name'>;

/** Indexes of the design's lists. */
export interface RunId {
  fold: number;
  candidate: number;
  seed: number;
}

export const runName = ({ fold, candidate, seed }: RunId): string => `${fold}-${candidate}-${seed}`;

/** Fold by fold, so that results come in time order. */
export function allRuns({ folds, candidates, seeds }: StudyDesign): RunId[] {
  return folds.flatMap((_, fold) =>
    candidates.flatMap((_, candidate) => seeds.map((_, seed) => ({ fold, candidate, seed }))),
  );
}

/** The bars that a fold's models pass over. */
export const foldRows = ({ folds }: StudyDesign, fold: number): Rows => ({
  start: folds[fold].train.start,
  end: folds[fold].test.end,
});

/** The part of a run's positions, which begin with validation, that is in its test range. */
export function inTest({ folds, accounting }: StudyDesign, fold: number, positions: Float32Array): Float32Array {
  const { validation, test } = folds[fold];
  return positions.slice((accounting.portfolio?.members.length ?? 1) * (test.start - validation.start));
}

/** A fold's ranges as bare rows, counted from this one. */
export function rowsOf({ train, validation, test }: Split, firstRow: number): Split {
  const moved = ({ start, end }: Rows): Rows => ({ start: start - firstRow, end: end - firstRow });
  return { train: moved(train), validation: moved(validation), test: moved(test) };
}

/** @param firstRow the row that the plan's ranges count from */
export function planOf({ design, plans }: RunInput, { fold, candidate, seed }: RunId, firstRow = 0): Plan {
  const plan = plans[fold][candidate];
  return { ...plan, settings: { ...plan.settings, seed: design.seeds[seed] }, split: rowsOf(plan.split, firstRow) };
}

/** The extra columns that the candidates chosen in any fold read. */
export const columnsChosen = ({ plans }: RunInput, { byFold }: Pick<StudyResults, 'byFold'>): string[] => [
  ...new Set(columnsRead(byFold.flatMap(({ chosen }, fold) => plans[fold][chosen].features))),
];

export const recipeOfStudy = ({ plans }: Pick<StudyInput, 'plans'>): string[] => [
  ...new Set(plans[0].flatMap(recipeOf)),
];

/** Format 1 fixes these names. */
interface Manifest {
  /** Null if it diverged. */
  learned: { story: FitResult['summary']; member: Omit<Member, 'weights'> } | null;
}

/** Trains on the fold's own bars, with its own scaler. Positions begin with validation. Null if it diverged. */
export async function fitRun(input: RunInput, id: RunId, options: RunOptions) {
  const rows = foldRows(input.design, id.fold);
  const [plan, market] = [planOf(input, id, rows.start), sliceMarket(input.market, rows)];
  const fitted = await fitModel(plan, market, null, options).catch((error) => {
    if (error instanceof Diverged) return null;
    throw error;
  });
  if (!fitted || fitted.diverged) return null;
  if (fitted.summary.stopped) throw new Cancelled();

  const strategy = createStrategy(tradableModel(plan, fitted.members), input.dataset);
  const { positions } = await decide(strategy, market, fitted.features);
  const fromValidation = positions.subarray(widthOf(market) * plan.split.validation.start);
  // A search chooses among candidates on validation, so it must see what each did before it was fitted there.
  if (fitted.heldOut) fromValidation.set(fitted.heldOut);
  return { fitted, positions: fromValidation };
}

/** Null if it diverged. */
export type RunOutcome = (SeedRun & Pick<FitResult, 'summary'>) | null;

/** The run of a study, on whichever thread or machine. */
export async function performRun(input: RunInput, id: RunId, options: RunOptions): Promise<RunOutcome> {
  const run = await fitRun(input, id, options);
  return run && { summary: run.fitted.summary, member: run.fitted.members[0], positions: run.positions };
}

/** The manifest and arrays of a run's archive. */
export function contentOfRun(outcome: RunOutcome): [Manifest, Record<string, Member['weights']>] {
  if (!outcome) return [{ learned: null }, {}];
  const { weights, ...member } = outcome.member;
  return [{ learned: { story: outcome.summary, member } }, { weights, positions: outcome.positions }];
}

export const storeRun = ({ workspace, name }: StudyInput, id: RunId, outcome: RunOutcome): Promise<void> =>
  writeStudyRun(workspace, name, runName(id), ...contentOfRun(outcome));

/** Each seed's run of one candidate in one fold; null for one that diverged. Positions begin with validation. */
export function readSeeds(
  { workspace, name, design }: Pick<StudyInput, 'workspace' | 'name' | 'design'>,
  fold: number,
  candidate: number,
) {
  return Promise.all(
    design.seeds.map(async (_, seed) => {
      const { manifest, array } = await readStudyRun(workspace, name, runName({ fold, candidate, seed }));
      const { learned: run } = manifest as Manifest;
      return (
        run && {
          summary: run.story,
          member: { ...run.member, weights: array('weights') },
          positions: array('positions') as Float32Array,
        }
      );
    }),
  );
}

/** What one seed's run leaves. Positions begin with validation. */
export interface SeedRun {
  member: Member;
  positions: Float32Array;
}

/** An ensemble's positions from the start of validation. A stop closes the position of all its seeds, so under stops they decide the test range again, together. */
export async function ensemblePositions(input: RunInput, fold: number, candidate: number, seeds: SeedRun[]) {
  const positions = medianPositions(seeds.map((seed) => seed.positions));
  const rows = foldRows(input.design, fold);
  const plan = planOf(input, { fold, candidate, seed: 0 }, rows.start);
  if (seeds.length === 1 || input.market.basket || !hasStops(plan.accounting)) return positions;
  const members = seeds.map(({ member }) => member);
  const together = await decide(
    createStrategy(tradableModel(plan, members), input.dataset),
    sliceMarket(input.market, rows),
  );
  const { validation, test } = plan.split;
  positions.set(together.positions.subarray(test.start), test.start - validation.start);
  return positions;
}

export function asEnsemble(seeds: (Pick<SeedRun, 'member'> & Pick<FitResult, 'summary'>)[]): FitResult {
  // One seed's curves and faults would not be the ensemble's.
  return { members: seeds.map(({ member }) => member), summary: { ...seeds[0].summary, curve: [], diagnoses: [] } };
}

/** Each seed's run of one candidate in one fold, from wherever the study keeps them. */
export type SeedReader = (fold: number, candidate: number) => Promise<RunOutcome[]>;

export const storedSeeds =
  (input: StudyInput): SeedReader =>
  (fold, candidate) =>
    readSeeds(input, fold, candidate);

/** The seeds of a fold's chosen candidate, none of which diverged, as one ensemble. */
export async function ensembleOfFold(
  input: RunInput,
  fold: number,
  candidate: number,
  seedsOf: SeedReader,
): Promise<{ plan: Plan; fitted: FitResult }> {
  const seeds = (await seedsOf(fold, candidate)).filter((seed) => seed !== null);
  return { plan: planOf(input, { fold, candidate, seed: 0 }), fitted: asEnsemble(seeds) };
}
