// Joins a study's runs into the one record that it declared, and sums that up.
import { UserError } from '../../contract/errors';
import type { StudyDesign, StudyResults } from '../../contract/studies';
import { widthOf } from '../../market/basket';
import type { Market } from '../../market/bars';
import type { Rows } from '../../market/ranges';
import { buyAndHold, type Ledger, runLedger, runTotals } from '../../trading/ledger';
import { median } from '../../market/median';
import { solventReturns } from '../evidence';
import { overfittingProbability } from '../statistics';
import { ensemblePositions, inTest, type RunInput, type SeedRun } from './runs';

const PLOTTED_POINTS = 500;
const MOST_BLOCKS = 12;

/** A finished fold. Positions cover its test range. */
export interface FoldOutcome {
  chosen: number;
  validationProfits: (number | null)[];
  /** Each candidate's ensemble; null if one of its runs diverged. */
  ensembles: (Float32Array | null)[];
  /** The chosen candidate's seeds. */
  seeds: Float32Array[];
}

/**
 * Picks the candidate whose ensemble made most on the fold's validation range.
 * @param runsOf each seed's run; null if it diverged
 */
export async function settleFold(
  input: RunInput,
  fold: number,
  runsOf: (candidate: number) => Promise<(SeedRun | null)[]>,
): Promise<FoldOutcome> {
  const [{ market }, { folds, candidates, accounting }] = [input, input.design];
  const { validation, test } = folds[fold];
  const outcome: FoldOutcome = { chosen: -1, validationProfits: [], ensembles: [], seeds: [] };
  let best = -Infinity;
  for (const candidate of candidates.keys()) {
    const runs = await runsOf(candidate);
    const sound = runs.every((run) => run !== null) ? runs : null;
    const ensemble = sound && (await ensemblePositions(input, fold, candidate, sound));
    const placed = new Float32Array(widthOf(market) * test.end);
    if (ensemble) placed.set(ensemble, widthOf(market) * validation.start);
    const profit = ensemble && runTotals(market, accounting, placed, validation).netProfit;
    outcome.validationProfits.push(profit);
    outcome.ensembles.push(ensemble && inTest(input.design, fold, ensemble));
    if (!sound || profit === null || profit <= best) continue;
    [best, outcome.chosen, outcome.seeds] = [
      profit,
      candidate,
      sound.map(({ positions }) => inTest(input.design, fold, positions)),
    ];
  }
  if (outcome.chosen < 0) throw new UserError('fold-diverged', { fold: fold + 1 });
  return outcome;
}

export const testRows = ({ folds }: StudyDesign, finished = folds.length): Rows => ({
  start: folds[0].test.start,
  end: folds[finished - 1].test.end,
});

/** Lays one array for each fold end to end, at the dataset's rows. */
export function joined(design: StudyDesign, parts: Float32Array[]): Float32Array {
  const width = design.accounting.portfolio?.members.length ?? 1;
  const positions = new Float32Array(width * testRows(design, parts.length).end);
  parts.forEach((part, fold) => positions.set(part, width * design.folds[fold].test.start));
  return positions;
}

/** The record to be judged: in each fold, the ensemble of the candidate that its validation range chose. */
export const recordOf = (design: StudyDesign, outcomes: FoldOutcome[]): Float32Array =>
  joined(
    design,
    outcomes.map(({ ensembles, chosen }) => ensembles[chosen] as Float32Array),
  );

export function sumUp(
  market: Market,
  design: StudyDesign,
  outcomes: FoldOutcome[],
): Pick<StudyResults, 'byFold' | 'equity'> {
  const { accounting, folds } = design;
  const rows = testRows(design, outcomes.length);
  const ensemble = runLedger(market, accounting, recordOf(design, outcomes), rows);
  const held = buyAndHold(market, accounting, rows);

  const byFold = outcomes.map(({ chosen, validationProfits }, fold) => {
    const { start, end } = folds[fold].test;
    const gained = ({ equity }: Ledger): number =>
      equity[end - 1 - rows.start] - (equity[start - 1 - rows.start] ?? accounting.capital);
    const trades = ensemble.trades.filter(({ decisionBar }) => decisionBar >= start && decisionBar < end).length;
    return { chosen, validationProfits, netProfit: gained(ensemble), buyAndHold: gained(held), trades };
  });

  const count = Math.min(PLOTTED_POINTS, rows.end - rows.start);
  const offsets = Array.from({ length: count }, (_, point) =>
    Math.round((point * (rows.end - rows.start - 1)) / (count - 1)),
  );
  const plotted = ({ equity }: Ledger): number[] => offsets.map((offset) => equity[offset]);
  const seeds = design.seeds.map((_, seed) => {
    const positions = outcomes.map((outcome) => outcome.seeds[seed]);
    return plotted(runLedger(market, accounting, joined(design, positions), rows));
  });
  const sorted = offsets.map((_, point) => seeds.map((equity) => equity[point]).sort((a, b) => a - b));
  const equity = {
    time: offsets.map((offset) => market.bars.time[rows.start + offset]),
    vote: plotted(ensemble),
    buyAndHold: plotted(held),
    lowestSeed: sorted.map((values) => values[0]),
    medianSeed: sorted.map(median),
    highestSeed: sorted.map((values) => values[values.length - 1]),
  };
  return { byFold, equity };
}

/** Across distinct settings only: across the seeds of a true edge it would read 0.6 and more. */
export function overfittingOf(market: Market, design: StudyDesign, outcomes: FoldOutcome[]): number | null {
  const trials = design.candidates.flatMap((_, candidate) => {
    const ensembles = outcomes.map((outcome) => outcome.ensembles[candidate]);
    if (!ensembles.every((ensemble) => ensemble !== null)) return [];
    const ledger = runLedger(market, design.accounting, joined(design, ensembles), testRows(design));
    const { returns, periods } = solventReturns(market, design.accounting, ledger);
    return [Float64Array.from({ length: periods }, (_, period) => returns[period] ?? 0)];
  });
  const distinct = [...new Map(trials.map((returns) => [returns.join(), returns])).values()];
  const blocks = Math.min(MOST_BLOCKS, 2 * Math.floor((distinct[0]?.length ?? 0) / 4));
  return distinct.length > 1 && blocks >= 4 ? overfittingProbability(distinct, blocks) : null;
}
