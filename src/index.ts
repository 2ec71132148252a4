// The public library, and nothing else is public. The engine is loaded by the first call, so importing this does no work.
import { snapshot } from './library/snapshot';
import type {
  Backtest,
  BacktestOptions,
  Bars,
  BarsSource,
  LoadOptions,
  Model,
  Session,
  SessionOptions,
  Study,
  StudyOptions,
  TrainedModel,
  TrainOptions,
} from './library/types';

export { HoldoutError } from './library/error';
export type * from './library/types';

/** Reads, checks and repairs bars as `holdout import` does: from files, folders or archives, or from a table in memory. */
export async function loadBars(source: BarsSource, options?: LoadOptions): Promise<Bars> {
  const given = [snapshot(source, 2), snapshot(options)] as const;
  return (await import('./library/load-bars')).loadBars(...given);
}

/** Trains an agent on the first part of the bars, chooses its weights on the next, and judges it on the last. */
export async function train(bars: Bars, options?: TrainOptions): Promise<TrainedModel> {
  const given = snapshot(options);
  return (await import('./library/train')).train(bars, given);
}

/** Walks forward over several seeds, and says whether the edge is real. */
export async function study(bars: Bars, options?: StudyOptions): Promise<Study> {
  const given = snapshot(options);
  return (await import('./library/study')).study(bars, given);
}

/** What a model, a rule, some positions or a study would have made, with the verdict on it. */
export async function backtest(bars: Bars, options: BacktestOptions): Promise<Backtest> {
  const given = snapshot(options);
  return (await import('./library/backtest')).backtest(bars, given);
}

/** Opens a `.holdout` file, by its path or from its bytes. */
export async function loadModel(file: string | URL | Uint8Array): Promise<Model> {
  const given = snapshot(file);
  return (await import('./library/models')).loadModel(given);
}

/** A model or a rule that has seen these bars, and trades new ones as they come. */
export async function createSession(bars: Bars, options: SessionOptions): Promise<Session> {
  const given = snapshot(options);
  return (await import('./library/session')).createSession(bars, given);
}
