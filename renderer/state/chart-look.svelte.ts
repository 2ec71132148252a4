import { z } from 'zod';
import { benchmarkView } from '../../src/contract/chart';

const KEY = 'chart';

const look = z.object({
  isLog: z.boolean().default(false),
  benchmark: benchmarkView.default('full'),
  /** By each pane's name. One that is not here is open if there is room. */
  isFolded: z.record(z.string(), z.boolean()).default({}),
});

function stored(): z.infer<typeof look> {
  try {
    return look.parse(JSON.parse(localStorage.getItem(KEY) ?? '{}'));
  } catch {
    return look.parse({});
  }
}

/** How every backtest's chart is drawn. It outlasts the app. */
export const chartLook = $state(stored());

$effect.root(() => {
  $effect(() => localStorage.setItem(KEY, JSON.stringify(chartLook)));
});
