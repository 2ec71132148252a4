import { datasetWarnings } from '../contract/dataset-warnings';
import type { refitOperations } from '../contract/refit';
import { columnsRead } from '../features/catalogue';
import { refit } from '../research/refit';
import { carriedNotes } from '../research/refit/carried-verdict';
import { readDataset } from '../workspace/datasets';
import type { Handlers } from './handler';

export const handlers: Handlers<typeof refitOperations> = {
  async refit(request, context) {
    const model = await refit(context.workspace, request, context);
    const { warnings, outlook } = carriedNotes(model);
    // The newest bars may have brought a jump that nobody has settled.
    const dataset = await readDataset(context.workspace, model.dataset.name);
    return { ...model, outlook, warnings: [...warnings, ...datasetWarnings(dataset, columnsRead(model.features))] };
  },
};
