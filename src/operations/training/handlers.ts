import { AGENTS, catalogue } from '../../agents/registry';
import type { Result } from '../../contract/operations';
import type { trainingOperations } from '../../contract/training';
import { describeRows } from '../../market/ranges';
import { mapSplit } from '../../simulation/split';
import { readCheckpoint } from '../../training/checkpoint-file';
import { isRepeatable, readBy } from '../../training/plan';
import { datasetNameToday } from '../../workspace/datasets';
import { openEach } from '../../workspace/files';
import { freeModelName } from '../../workspace/models';
import { deleteRun, refuseUnknownRun, runNames, whileRunOwned } from '../../workspace/runs';
import { inSnapshot } from '../../workspace/snapshot';
import type { Handlers } from '../handler';

/** Loaded on first use, since listing the presets or the settings needs none of it. */
const training = () => import('./train-model');

async function describeRun(workspace: string, name: string): Promise<Result<'listUnfinished'>['runs'][number]> {
  const { request, snapshot } = await readCheckpoint(workspace, name);
  const { plan, dataset, paused = false } = request;
  const { preset, threads, accounting, lineage } = plan;
  const today = await datasetNameToday(workspace, dataset);
  const [settings, ancestors] = [readBy(plan, plan.settings), lineage?.ancestors ?? []];
  const origin = { dataset, settings, accounting, ancestors, curve: snapshot.curve };
  return { name, dataset: today, preset, threads, fraction: snapshot.round / snapshot.rounds, paused, origin };
}

export const handlers: Handlers<typeof trainingOperations> = {
  train: async (input, context) => (await training()).trainModel(input, context),

  async planTraining(input, { workspace }) {
    const { market, plan } = await (await training()).openAndPlan(input, workspace);
    const ranges = mapSplit(plan.split, (rows) => describeRows(market, rows));
    const { preset, trainingNotes = [], accounting, features, threads } = plan;
    const [settings, sources] = [readBy(plan, plan.settings), readBy(plan, plan.sources)];
    return {
      preset,
      trainingNotes,
      settings,
      sources,
      ranges,
      accounting,
      features,
      threads,
      repeatable: isRepeatable(plan),
    };
  },

  resume: async ({ name }, context) => (await training()).resumeModel(name, context),

  async listUnfinished(_input, { workspace }) {
    const names = await runNames(workspace);
    const { items, unreadable } = await inSnapshot(() => openEach(names, (name) => describeRun(workspace, name)));
    return { runs: items, unreadable };
  },

  async discardUnfinished({ name }, { workspace }) {
    refuseUnknownRun(workspace, name);
    await whileRunOwned(workspace, name, () => deleteRun(workspace, name));
    return { deleted: name };
  },

  describeBackend: async () => ({ backend: (await import('../../nn/backends')).simdLabel() }),

  listAgents: async () =>
    AGENTS.map(({ name, label, settings, derived, presets, can, replicates }) => {
      const plain = Object.entries(settings).map(([key, setting]) => [key, { ...setting, schema: undefined }]);
      return { name, label, settings: Object.fromEntries(plain), derived, presets, can, replicates };
    }),

  listPresets: async () => catalogue.presets.map(({ name, agent, summary }) => ({ name, agent: agent.label, summary })),

  listSettings: async ({ preset }) =>
    catalogue.keysOf(preset).map((key) => {
      const { expects, help } = catalogue.setting(key);
      return { key, value: catalogue.presetValue(preset, key), expects, help };
    }),

  async demo(_input, context) {
    const { addSample } = await import('../../ingest');
    const { name: dataset } = await addSample(context, 'simulated');
    const name = freeModelName(context.workspace, 'demo');
    return (await training()).trainModel({ dataset, name, settings: {}, force: false }, context);
  },
};
