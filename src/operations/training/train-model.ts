// A run in the workspace: it trains, keeps a checkpoint meanwhile, and leaves a judged model.
import { isDeepStrictEqual } from 'node:util';
import { Diverged, type Snapshot } from '../../training/trainer';
import type { Dataset } from '../../contract/datasets';
import { Cancelled, UserError } from '../../contract/errors';
import { madeOnOf } from '../../contract/made-on';
import type { Model, ModelInfo } from '../../contract/models';
import type { Input, Result } from '../../contract/operations';
import { message } from '../../contract/messages';
import type { Market } from '../../market/bars';
import { hashesOf, readDataset } from '../../workspace/datasets';
import { loadMarket, marketKey } from '../../workspace/markets';
import { modelNameToStore, readModel, refuseTakenModelName, saveModel } from '../../workspace/models';
import { deleteRun, hasRun, refuseUnknownRun, whileRunOwned } from '../../workspace/runs';
import { versionsOf } from '../../simulation/dataset-versions';
import { changesSince } from '../../simulation/dataset-changes';
import { cacheDecisions } from '../../simulation/decisions';
import { createStrategy } from '../../simulation/strategy';
import { fitModel, type Start, buildModel } from '../../training/fit';
import type { Context } from '../handler';
import { reportOnModel } from '../input-report';
import { gatherEvidence } from '../../research/evidence';
import { judgeBacktest, markRanges } from '../../research/judge';
import { planTraining } from '../../research/plan-training';
import { verdictOf } from '../../research/verdict';
import { asUserError } from '../../workspace/system-errors';
import { threadsOf } from '../../training/plan';
import { logToTensorBoard } from '../../training/tensorboard';
import { type RunRequest, readCheckpoint, saveCheckpoint } from '../../training/checkpoint-file';

interface Work {
  name: string;
  request: RunRequest;
  dataset: Dataset;
  market: Market;
  start: Start | null;
  resumeFrom?: Snapshot;
}

/** The context of work that must also stop at this signal. */
const stoppedBy = (signal: AbortSignal, context: Context): Context => ({
  ...context,
  signal: AbortSignal.any([context.signal, signal]),
});

/** A run that was killed between saving its model and deleting its checkpoint must not save a twin. */
async function savedAlready(workspace: string, name: string, info: ModelInfo): Promise<Model | null> {
  const identity = (of: ModelInfo) => [of.weightsHash, of.dataset.hash, of.settings, of.steps, of.stopped];
  const there = await readModel(workspace, name).catch(() => null);
  return there && isDeepStrictEqual(identity(there.info), identity(info)) ? there.info : null;
}

/** Trains, and leaves a model in the workspace; if it was stopped, a checkpoint too. */
async function trainAndSave(
  { name, request, dataset, market, start, resumeFrom }: Work,
  context: Context,
): Promise<Result<'train'>> {
  const { workspace, signal } = context;
  const { plan } = request;
  const fitted = await fitModel(plan, market, start, {
    signal,
    resumeFrom,
    threads: threadsOf(plan, context.threads),
    report: plan.settings.tensorboard ? await logToTensorBoard(workspace, name, context.report) : context.report,
    save: (snapshot) => saveCheckpoint(workspace, name, { ...request, paused: signal.reason === 'pause' }, snapshot),
  }).catch(async (error) => {
    // Either it was stopped before its first round, or resuming would only diverge again.
    if ((error instanceof Cancelled || error instanceof Diverged) && !resumeFrom) await deleteRun(workspace, name);
    throw error;
  });

  if (fitted.summary.stopped && !fitted.diverged && signal.reason === 'pause')
    throw new Cancelled(message('run-paused'));

  context.report({ stage: 'Backtesting', fraction: null });
  const { model, decisions, backtest } = await buildModel(plan, dataset, market, fitted);
  const { stopped } = model.info;
  const ifTaken = ({ always: 'continue', 'if-finished': stopped ? 'rename' : 'replace', never: 'rename' } as const)[
    request.replaces
  ];

  // The trial is counted before its figures can be seen. A log that will not take it must not cost the model.
  const judging = judgeBacktest(workspace, backtest).then(([own]) => own);
  // Whether a result is suspect does not depend on the count.
  const [record] = backtest.records;
  markRanges(model.info, await judging.catch(() => record && verdictOf(gatherEvidence(record), 1)), record);
  const saved =
    (resumeFrom && (await savedAlready(workspace, name, model.info))) ||
    (await saveModel(workspace, name, model, ifTaken));

  const checkpoint = stopped && !fitted.diverged ? await readCheckpoint(workspace, name) : null;
  if (checkpoint)
    await saveCheckpoint(workspace, saved.name, { ...request, replaces: 'always', paused: false }, checkpoint.snapshot);
  if (!checkpoint || saved.name !== name) await deleteRun(workspace, name);
  if (fitted.diverged) {
    throw new UserError('saved-despite', { cause: fitted.diverged.reason, model: saved.name, kept: 'best-weights' });
  }
  const strategy = createStrategy(model, dataset);
  await cacheDecisions(workspace, strategy, decisions);
  const judgement = await judging.catch((error) => {
    const plain = asUserError(error);
    throw plain instanceof UserError
      ? new UserError('saved-despite', { cause: plain.reason, model: saved.name, kept: 'model' })
      : plain;
  });
  const inHand = { market, positions: decisions.positions, features: fitted.features };
  const inputs = await reportOnModel(workspace, strategy, saved.ranges, inHand);
  return { ...judgement, ...saved, ...inputs, warnings: backtest.warnings };
}

export async function openAndPlan(input: Input<'planTraining'>, workspace: string) {
  const dataset = await readDataset(workspace, input.dataset);
  const parent = input.fromModel === undefined ? null : await readModel(workspace, input.fromModel);
  const isOwn = parent !== null && (await hashesOf(workspace, dataset.name)).includes(parent.info.dataset.hash);
  return planTraining(workspace, dataset, input, parent, isOwn);
}

function refuseTakenName(workspace: string, name: string): void {
  refuseTakenModelName(workspace, name);
  if (hasRun(workspace, name)) throw new UserError('run-name-taken', { name });
}

export async function trainModel(input: Input<'train'>, context: Context): Promise<Result<'train'>> {
  const { workspace } = context;
  const { force } = input;
  const name = modelNameToStore(workspace, input.name);
  if (!force) refuseTakenName(workspace, name);
  context.report({ stage: 'Reading bars', fraction: null });
  const { dataset, market, parent, plan } = await openAndPlan(input, workspace);
  const start = parent?.members[0] ?? null;
  const request: RunRequest = {
    plan,
    dataset: { name: dataset.name, hash: dataset.hash, importedAt: dataset.importedAt, key: marketKey(dataset) },
    madeOn: madeOnOf(dataset),
    scaler: start?.scaler ?? null,
    replaces: force ? 'if-finished' : 'never',
  };
  return whileRunOwned(workspace, name, (lost) => {
    // Another process may have taken the name meanwhile.
    if (!force) refuseTakenName(workspace, name);
    return trainAndSave({ name, request, dataset, market, start }, stoppedBy(lost, context));
  });
}

async function resumeOwned(name: string, context: Context): Promise<Result<'train'>> {
  const { request, snapshot } = await readCheckpoint(context.workspace, name);
  const versions = await versionsOf(context.workspace, { ...request, accounting: request.plan.accounting });
  const dataset = versions.original;
  const market = await loadMarket(context.workspace, dataset);
  const start = request.scaler && { scaler: request.scaler };
  const trained = await trainAndSave({ name, request, dataset, market, start, resumeFrom: snapshot }, context);
  const changes = changesSince(versions, 'run');
  return { ...trained, warnings: [...trained.warnings, ...changes] };
}

export async function resumeModel(name: string, context: Context): Promise<Result<'train'>> {
  refuseUnknownRun(context.workspace, name);
  context.report({ stage: 'Reading the checkpoint', fraction: null });
  return whileRunOwned(context.workspace, name, (lost) => resumeOwned(name, stoppedBy(lost, context)));
}
