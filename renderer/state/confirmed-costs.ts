// Costs that nobody typed, and were only confirmed. A cost that is stated later must take their place.
import type { AccountConfig, CostName } from '../../src/contract/results';
import { shown } from './backtest.svelte';
import { query } from './calls';
import { library } from './library.svelte';

/** A form's are saved as the dataset's own, which is where a later cost is stated too. */
export async function confirmOnDataset(dataset: string, { costs }: AccountConfig, names: CostName[]): Promise<void> {
  await query('editDataset', { dataset, cost: names.map((name) => `${name}=${costs[name]}`) });
  await library.refresh();
}

/** Changes whenever a cost of the dataset, or of one of its members, does. */
export function costsKey(name: string): string | undefined {
  const dataset = library.datasets.find((one) => one.name === name);
  const instruments = dataset && (dataset.members ?? [dataset]).map(({ instrument }) => instrument);
  return JSON.stringify(instruments?.map(({ costs, assumed }) => [costs, assumed]));
}

const KEY = 'confirmed-costs';

interface Confirmation {
  settings: Record<string, unknown>;
  /** The dataset's `costsKey` at the time. */
  over?: string;
}

/** A backtest's are among its settings, since a stored model keeps the costs that it was made with. */
export function confirmOnBacktest(dataset: string, { costs }: AccountConfig, names: CostName[]): void {
  const settings = Object.fromEntries(names.map((name) => [`costs.${name}`, costs[name]]));
  Object.assign(shown.settings, settings);
  sessionStorage.setItem(KEY, JSON.stringify({ settings, over: costsKey(dataset) } satisfies Confirmation));
}

/** Takes a backtest's confirmed costs out of its settings, if the dataset's have been edited since. */
export function withdrawOutdated(now: string | undefined): void {
  const { settings, over }: Confirmation = JSON.parse(sessionStorage.getItem(KEY) ?? '{ "settings": {} }');
  if (now === undefined || now === over) return;
  for (const [key, value] of Object.entries(settings))
    if (shown.settings[key] === value) Reflect.deleteProperty(shown.settings, key);
  sessionStorage.removeItem(KEY);
}
