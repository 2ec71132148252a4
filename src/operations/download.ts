import type { downloadOperations } from '../contract/download';
import { UserError } from '../contract/errors';
import { feedsOf } from '../contract/sources';
import { carryOut, type DownloadContext, type Plan } from '../ingest/download/dataset';
import { downloadContext, planDownload } from '../ingest/download/request';
import { planUpdate } from '../ingest/download/update';
import { inspectBars } from '../research/audit/inspect-bars';
import { claimName, readDataset } from '../workspace/datasets';
import type { Handlers } from './handler';

async function download(plan: Plan, context: DownloadContext) {
  const { dataset, ...outcome } = await carryOut(plan, context);
  return { ...dataset, ...outcome, isNew: !plan.base, models: [], runs: [], studies: [] };
}

export const handlers: Handlers<typeof downloadOperations> = {
  async download(input, caller) {
    const { name, force } = input;
    const context = downloadContext({ ...caller, inspect: inspectBars });
    const occupant = await claimName(context.workspace, name, true);
    const base = occupant && !force ? await readDataset(context.workspace, name) : undefined;
    if (base && feedsOf(base).length === 0)
      throw new UserError('name-taken', { kind: 'dataset', name, replaceable: true });
    const plan = await planDownload(input, context, base);
    if (base || !occupant) return download(plan, context);
    const affected = await (await import('./dependants')).dependantsOf(context.workspace, name);
    return { ...(await download({ ...plan, replaced: occupant.newest }, context)), ...affected };
  },

  updateDownload: async ({ name }, context) =>
    download(planUpdate(await readDataset(context.workspace, name)), downloadContext(context)),
};
