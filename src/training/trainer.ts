import { setImmediate } from 'node:timers/promises';
import { UserError } from '../contract/errors';
import type { Monitor, Progress } from '../contract/events';
import type { Design, Weights } from '../contract/members';
import type { Market } from '../market/bars';
import type { RoundTraining, TrainingInput } from '../agents/agent';
import { checkpointRounds, CheckpointSelector, type RunHistory, slotsFor } from './checkpoint-selection';
import { type SharedRunState, joinRun, LEARN } from './tasks';
import { diagnose } from './diagnoses';
import { sliceMarket } from '../market/ranges';
import { shared, sharedMarket } from '../market/shared-memory';
import { ThreadPool } from './thread-pool';

const REPORT_MS = 100;
const SNAPSHOT_MS = 30_000;

export class Diverged extends UserError<'diverged'> {}

/** A run between two rounds: all that is needed to go on to the very weights that an unbroken run reaches. */
export interface Snapshot extends RunHistory {
  round: number;
  rounds: number;
  /** Spent on learning alone. */
  seconds: number;
  state: Weights[];
}

export interface RunOptions extends Monitor {
  threads: number;
  resumeFrom?: Snapshot;
  /** Called at the start, twice a minute and on stopping. The snapshot is good only until the call returns. */
  save?(snapshot: Snapshot): Promise<void>;
}

export interface Trained extends RunHistory {
  design: Design;
  backend: string;
  steps: number;
  seconds: number;
  ending: 'finished' | 'stopped' | Diverged;
}

/** The bars before the test range and no others, where threads can share them. */
const beforeTest = (market: Market, end: number): Market => sharedMarket(sliceMarket(market, { start: 0, end }));

/** Runs any agent's rounds across threads, with checkpoints chosen on validation. */
export async function train(agent: RoundTraining, input: TrainingInput, options: RunOptions): Promise<Trained> {
  const { resumeFrom, signal } = options;
  const threads = Math.min(options.threads, agent.threadsFor(input.settings));
  const training = agent.prepare({ ...input, market: beforeTest(input.market, input.validation.end) }, threads);
  resumeFrom?.state.forEach((saved, index) => training.state[index].set(saved));
  const run: SharedRunState = { training, rounds: shared(Float64Array, 3), slots: slotsFor(training, threads) };
  const { handler, learner } = await joinRun(run);

  const { curve = [], history = [], kept = null } = resumeFrom ?? {};
  const record: RunHistory = { curve, history, kept };
  let { round = 0, seconds = 0 } = resumeFrom ?? {};
  let ending: Trained['ending'] = 'finished';

  await ThreadPool.with(handler, threads, run, async (pool) => {
    const [firstRound, started] = [round, performance.now()];
    let [reported, saved] = [started, started];
    const report = (more?: Partial<Progress>): void => {
      reported = performance.now();
      const pace = round > firstRound ? (reported - started) / 1000 / (round - firstRound) : undefined;
      const secondsLeft = pace && pace * (training.rounds - round);
      options.report({
        stage: 'Training',
        fraction: round / training.rounds,
        secondsLeft,
        backend: learner.backend,
        ...more,
      });
    };
    const checkpoints = new CheckpointSelector(run, pool, record, (point) =>
      report({ point, diagnoses: diagnose(record) }),
    );
    const addCheckpoint = (): Promise<void> => {
      const step = round * training.stepsPerRound;
      return checkpoints.add({ step, ...learner.takeMetrics(), stepsPerSecond: step / seconds });
    };
    /** Returns false if the weights have diverged. */
    const learnUpTo = async (end: number): Promise<boolean> => {
      for (let epoch = 0; epoch < (training.epochs ?? 1); epoch++) {
        run.rounds.set([round, end, epoch]);
        await pool.run(LEARN, training.parts);
        if (!learner.combine(end - 1)) return false;
      }
      return true;
    };
    const save = async (): Promise<void> => {
      await checkpoints.flush();
      await options.save?.({ ...record, round, rounds: training.rounds, seconds, state: training.state });
      saved = performance.now();
    };

    for (const point of curve) report({ point });
    // At once, so that an interruption at any moment leaves something to resume, and a full disk shows before the work.
    if (!resumeFrom) await save();
    const due = checkpointRounds(training).filter((checkpoint) => checkpoint > round);
    while (due.length > 0 && !signal.aborted) {
      const before = performance.now();
      const end = Math.min(due[0], round + training.roundsAtOnce);
      if (!(await learnUpTo(end))) {
        const { learningRate } = training.settings;
        ending = new Diverged('diverged', { step: end * training.stepsPerRound, learningRate });
        break;
      }
      round = end;
      const now = performance.now();
      seconds += (now - before) / 1000;

      if (round === due[0]) await addCheckpoint().then(() => due.shift());
      if (now - saved > SNAPSHOT_MS) await save();
      if (now - reported < REPORT_MS) continue;
      report();
      await setImmediate();
    }
    if (ending === 'finished' && due.length > 0) {
      ending = 'stopped';
      if (round > 0) await save();
      // After the snapshot, so that a resumed run chooses among the same checkpoints as an unbroken one.
      if (round * training.stepsPerRound > (curve.at(-1)?.step ?? 0)) await addCheckpoint();
    }
    await checkpoints.flush();
  });
  return {
    ...record,
    design: training.design,
    backend: learner.backend,
    steps: round * training.stepsPerRound,
    seconds,
    ending,
  };
}
