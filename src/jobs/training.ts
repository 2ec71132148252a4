import type { Snapshot } from '../agents/train';
import { type Dataset, datasetWarnings } from '../contract/datasets';
import { Cancelled, UserError } from '../contract/errors';
import type { Input } from '../contract/operations';
import { presetOf } from '../contract/presets';
import { type SettingKey, SETTINGS } from '../contract/settings';
import type { TrainedModel, trainingOperations } from '../contract/training';
import { columnsRead } from '../features/catalogue';
import type { Market } from '../market/bars';
import { describeRows } from '../market/ranges';
import { datasetForModel, loadMarket, marketKey, readDataset } from '../workspace/datasets';
import { openEach } from '../workspace/files';
import { freeModelName, readModel, refuseTakenModelName, saveModel } from '../workspace/models';
import { deleteRun, hasRun, refuseUnknownRun, runNames } from '../workspace/runs';
import { cacheDecisions, pair } from './decisions';
import { learn, type Start, writeUp } from './fit';
import type { Context, Handlers } from './handler';
import { judge } from './judge';
import { planRun, settingsFor } from './plan';
import { mapSplit } from './results';
import { logToTensorBoard } from './tensorboard';
import { type Order, readCheckpoint, saveCheckpoint } from './unfinished';

interface Work {
  name: string;
  order: Order;
  dataset: Dataset;
  market: Market;
  start: Start | null;
  resumeFrom?: Snapshot;
}

/** Trains, and leaves a model in the workspace; if it was stopped, a checkpoint too. */
async function carryOut(
  { name, order, dataset, market, start, resumeFrom }: Work,
  context: Context,
): Promise<TrainedModel> {
  const { workspace, signal } = context;
  const { plan } = order;
  const learned = await learn(plan, market, start, {
    signal,
    resumeFrom,
    threads: Math.min(plan.threads, plan.settings.threads ?? context.threads),
    report: plan.settings.tensorboard ? await logToTensorBoard(workspace, name, context.report) : context.report,
    save: (snapshot) => saveCheckpoint(workspace, name, order, snapshot),
  }).catch(async (error) => {
    // Either it was stopped before its first round, or resuming would only meet the same refusal.
    if (error instanceof UserError && !resumeFrom) await deleteRun(workspace, name);
    throw error;
  });

  if (learned.story.stopped && !learned.diverged && signal.reason === 'pause') throw new Cancelled('Paused.');

  context.report({ stage: 'Backtesting', fraction: null });
  const { model, decisions } = await writeUp(plan, dataset, market, learned);
  const { stopped } = model.info;
  const replaces = order.replaces === 'always' || (order.replaces === 'if-finished' && !stopped);
  const saved = await saveModel(workspace, name, model, replaces ? 'replace' : 'rename');

  const checkpoint = stopped && !learned.diverged ? await readCheckpoint(workspace, name) : null;
  if (checkpoint) await saveCheckpoint(workspace, saved.name, { ...order, replaces: 'always' }, checkpoint.snapshot);
  if (!checkpoint || saved.name !== name) await deleteRun(workspace, name);
  if (learned.diverged) {
    throw new UserError(`${learned.diverged.message} Its best weights before that are saved as "${saved.name}".`);
  }
  await cacheDecisions(workspace, pair(model, dataset), decisions);
  const shown = { dataset, market, accounting: plan.accounting, positions: decisions.positions, rows: plan.split.test };
  const judgement = saved.ranges.test && (await judge(workspace, shown));
  return { ...judgement, ...saved, warnings: datasetWarnings(dataset, columnsRead(plan.features)) };
}

async function prepare(input: Input<'planTraining'>, workspace: string) {
  const dataset = await readDataset(workspace, input.dataset);
  const parent = input.fromModel === undefined ? null : await readModel(workspace, input.fromModel);
  const market = await loadMarket(workspace, dataset);
  return { dataset, market, parent, plan: planRun(input, dataset, market.bars.time, parent) };
}

export async function train(input: Input<'train'>, context: Context): Promise<TrainedModel> {
  const { workspace } = context;
  const { name, force } = input;
  if (!force) refuseTakenModelName(workspace, name);
  if (!force && hasRun(workspace, name)) {
    throw new UserError(
      `An unfinished run is called "${name}". Resume it, choose another name, or replace it with --force.`,
    );
  }
  context.report({ stage: 'Reading bars', fraction: null });
  const { dataset, market, parent, plan } = await prepare(input, workspace);
  const start = parent?.members[0] ?? null;
  const order: Order = {
    plan,
    dataset: { name: dataset.name, hash: dataset.hash, key: marketKey(dataset) },
    scaler: start?.scaler ?? null,
    replaces: force ? 'if-finished' : 'never',
  };
  return carryOut({ name, order, dataset, market, start }, context);
}

export const handlers: Handlers<typeof trainingOperations> = {
  train,

  async planTraining(input, { workspace }) {
    const { market, plan } = await prepare(input, workspace);
    const { agent } = presetOf(plan.preset);
    const ranges = mapSplit(plan.split, (rows) => describeRows(market, rows));
    const { accounting, features, threads } = plan;
    const [settings, sources] = [settingsFor(agent, plan.settings), settingsFor(agent, plan.sources)];
    return { settings, sources, ranges, accounting, features, threads };
  },

  async resume({ name }, context) {
    const { order, snapshot } = await readCheckpoint(context.workspace, name);
    const dataset = await datasetForModel(context.workspace, order.dataset);
    if (marketKey(dataset) !== order.dataset.key) {
      throw new UserError(`The hours, zone or adjustments of "${dataset.name}" have changed since this run began.`);
    }
    const market = await loadMarket(context.workspace, dataset);
    const start = order.scaler && { scaler: order.scaler };
    return carryOut({ name, order, dataset, market, start, resumeFrom: snapshot }, context);
  },

  async listUnfinished(_input, { workspace }) {
    const { items, unreadable } = await openEach(await runNames(workspace), async (name) => {
      const { order, snapshot } = await readCheckpoint(workspace, name);
      const { preset, threads } = order.plan;
      return { name, dataset: order.dataset.name, preset, threads, fraction: snapshot.round / snapshot.rounds };
    });
    return { runs: items, unreadable };
  },

  async discardUnfinished({ name }, { workspace }) {
    refuseUnknownRun(workspace, name);
    await deleteRun(workspace, name);
    return { deleted: name };
  },

  async listSettings({ preset }) {
    const { agent, settings } = presetOf(preset);
    return Object.entries(settingsFor(agent, SETTINGS)).map(([key, { expects, help, default: fallback }]) => {
      return { key, value: settings[key as SettingKey] ?? fallback, expects, help };
    });
  },

  async demo(_input, context) {
    const { addSample } = await import('./datasets');
    const { name: dataset } = await addSample(context, 'simulated');
    const name = freeModelName(context.workspace, 'demo');
    return train({ dataset, name, settings: {}, force: false }, context);
  },
};
