import type { powerOperations } from '../contract/power';
import type { scanOperations } from '../contract/scan';
import { refuseBasket } from '../market/basket';
import { noteRules } from '../research/scan/note-rules';
import { planScan } from '../research/scan/plan-scan';
import { scanBars } from '../research/scan/scan';
import { givenFeatures } from '../training/plan';
import { readDataset } from '../workspace/datasets';
import { loadMarket } from '../workspace/markets';
import { readWithJoins } from '../workspace/joins';
import type { Handlers } from './handler';

export const handlers: Handlers<typeof scanOperations & typeof powerOperations> = {
  async scan(request, context) {
    const { workspace } = context;
    const dataset = await readWithJoins(workspace, request.dataset, [
      ...givenFeatures(request),
      ...(request.feature ?? []),
    ]);
    refuseBasket(dataset);
    const scan = await scanBars(planScan(request, dataset, await loadMarket(workspace, dataset)), context);
    await noteRules(workspace, dataset, scan);
    return scan;
  },

  async power(request, context) {
    refuseBasket(await readDataset(context.workspace, request.dataset));
    // A scan has no need of the trainer.
    const { measurePower } = await import('../research/power/power');
    return measurePower(context.workspace, request, context);
  },
};
