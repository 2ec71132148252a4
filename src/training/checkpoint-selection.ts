import type { TrainingPoint } from '../contract/events';
import type { Weights } from '../contract/members';
import type { TrainingState } from '../agents/agent';
import { type Evaluation, evaluatedRows, EVALUATION_SIZE, type Outcome, readEvaluation } from './evaluation';
import { EVALUATE, type SharedRunState } from './tasks';
import { shared } from '../market/shared-memory';
import type { ThreadPool } from './thread-pool';

const [FEWEST, MOST] = [4, 24];
const STEPS_PER_EVALUATED = 2.5;

/** What a run has found so far. */
export interface RunHistory {
  curve: TrainingPoint[];
  /** Of the best candidate at each point of the curve. */
  history: Evaluation[];
  kept: { step: number; evaluation: Evaluation; weights: Weights } | null;
}

const errorOf = ({ objectiveError, standardError }: Outcome): number => objectiveError ?? standardError;

/** The lower confidence bound of profit, so that a checkpoint which trades must beat a flat one by more than chance. */
export function scoreOf({ train, validation }: Evaluation): number {
  const outcome = validation ?? train;
  return (outcome.objective ?? outcome.netProfit) - 2 * errorOf(outcome);
}

/**
 * The one-standard-error rule: of two checkpoints that close, the later has learned more and the earlier was more
 * likely lucky. An earlier one that stayed flat has no error, so it must be beaten outright.
 */
export function isWithinStandardError(later: Evaluation, earlier: Evaluation): boolean {
  if (!later.validation || !earlier.validation) return true;
  return scoreOf(later) >= scoreOf(earlier) - errorOf(earlier.validation);
}

/** The rounds after which weights are evaluated: evenly spread, and few enough that evaluating stays the lesser work. */
export function checkpointRounds(training: TrainingState): number[] {
  const { start, end } = evaluatedRows(training);
  const affordable = Math.floor(
    (training.rounds * training.stepsPerRound) / (STEPS_PER_EVALUATED * training.candidates.length * (end - start)),
  );
  const count = Math.min(training.rounds, MOST, Math.max(FEWEST, affordable));
  return Array.from({ length: count }, (_, index) => Math.round(((index + 1) * training.rounds) / count));
}

/** One pass cannot be split between threads, so checkpoints wait until there is one for each. */
export function slotsFor({ candidates }: TrainingState, threads: number): SharedRunState['slots'] {
  return Array.from({ length: Math.ceil(threads / candidates.length) * candidates.length }, () => ({
    weights: shared(Float64Array, candidates[0].length),
    result: shared(Float64Array, EVALUATION_SIZE),
  }));
}

/** Evaluates checkpoints, and keeps the latest that no earlier one clearly beat on validation. */
export class CheckpointSelector {
  private waiting: Omit<TrainingPoint, 'validationProfit'>[] = [];

  constructor(
    private readonly run: SharedRunState,
    private readonly pool: ThreadPool,
    readonly record: RunHistory,
    private readonly onPoint: (point: TrainingPoint) => void,
  ) {}

  async add(point: Omit<TrainingPoint, 'validationProfit'>): Promise<void> {
    const { training, slots } = this.run;
    const first = this.waiting.length * training.candidates.length;
    training.candidates.forEach((weights, index) => slots[first + index].weights.set(weights));
    this.waiting.push(point);
    if (first + training.candidates.length === slots.length) await this.flush();
  }

  async flush(): Promise<void> {
    const { training, slots } = this.run;
    const { record } = this;
    const each = training.candidates.length;
    await this.pool.run(EVALUATE, this.waiting.length * each);
    this.waiting.splice(0).forEach((waited, index) => {
      const { evaluation, weights } = slots
        .slice(index * each, (index + 1) * each)
        .map(({ weights, result }) => ({ weights, evaluation: readEvaluation(result) }))
        .reduce((best, next) => (scoreOf(next.evaluation) > scoreOf(best.evaluation) ? next : best));
      if (record.history.every((earlier) => isWithinStandardError(evaluation, earlier))) {
        const copy =
          training.candidates[0] instanceof Float32Array ? new Float32Array(weights) : new Float64Array(weights);
        record.kept = { step: waited.step, evaluation, weights: copy };
      }
      const point = { ...waited, validationProfit: evaluation.validation?.netProfit ?? null };
      record.curve.push(point);
      record.history.push(evaluation);
      this.onPoint(point);
    });
  }
}
