// The public library, and nothing else is public. The engine is loaded by the first call, so importing this does no work.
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
  return (await import('./library/load-bars')).loadBars(source, options);
}

/** Trains an agent on the first part of the bars, chooses its weights on the next, and judges it on the last. */
export async function train(bars: Bars, options?: TrainOptions): Promise<TrainedModel> {
  return (await import('./library/train')).train(bars, options);
}

/** Walks forward over several seeds, and says whether the edge is real. */
export async function study(bars: Bars, options?: StudyOptions): Promise<Study> {
  return (await import('./library/study')).study(bars, options);
}

/** What a model, a rule, some positions or a study would have made, with the verdict on it. */
export async function backtest(bars: Bars, options: BacktestOptions): Promise<Backtest> {
  return (await import('./library/backtest')).backtest(bars, options);
}

/** Opens a `.holdout` file, by its path or from its bytes. */
export async function loadModel(file: string | URL | Uint8Array): Promise<Model> {
  return (await import('./library/models')).loadModel(file);
}

/** A model or a rule that has seen these bars, and trades new ones as they come. */
export async function createSession(bars: Bars, options: SessionOptions): Promise<Session> {
  return (await import('./library/session')).createSession(bars, options);
}
