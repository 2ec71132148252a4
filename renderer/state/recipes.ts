// Fills the form from an earlier run, or from what another screen has found.
import type { Model } from '../../src/contract/models';
import { catalogue } from './catalogue.svelte';
import { COMMON_SETTINGS } from '../../src/contract/settings';
import { type AccountConfig, type CostName, guessedCosts } from '../../src/contract/results';
import { query } from './calls';
import { library } from './library.svelte';
import { go } from './place.svelte';
import { draft, entryOf, search } from './draft.svelte';

export interface Recipe {
  dataset: string;
  preset?: string;
  fromModel?: string;
  settings?: Record<string, unknown>;
  /** Inputs to add to those of the settings or the preset, as `--feature` does. */
  feature?: string[];
}

/** Opens Train or New study with this filled in, and nothing else. */
export function fillForm(
  { dataset, preset, fromModel, settings = {}, feature = [] }: Recipe,
  screen: 'Train' | 'Studies' = 'Train',
): void {
  const entries = Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, entryOf(value)]));
  if (feature.length > 0)
    entries.features = [
      entries.features ??
        catalogue.presetValue(
          preset ??
            catalogue.presetFor(
              settings,
              library.datasets.find(({ name }) => name === dataset),
            ),
          'features',
        ),
      ...feature,
    ].join(',');
  Object.assign(draft, { dataset, preset, fromModel: fromModel ?? null, name: '', entries });
  // A search that was left in the form would make another study of it.
  if (screen === 'Studies') Object.assign(search, { name: '', axes: [] });
  go(screen, screen === 'Studies' ? { dataset, study: null } : { dataset });
}

/** The dataset may have been renamed, or have grown, since. */
export const datasetOf = ({ dataset }: { dataset: { name: string; hash: string } }): string | undefined =>
  (
    library.datasets.find(({ hash, name }) => hash === dataset.hash && name === dataset.name) ??
    library.datasets.find(({ hash }) => hash === dataset.hash) ??
    library.datasets.find(({ name }) => name === dataset.name)
  )?.name;

export function trainFurther(model: Model): void {
  fillForm({
    dataset: datasetOf(model) ?? library.datasets.at(0)?.name ?? '',
    preset: model.preset,
    fromModel: model.name,
    settings: {},
  });
}

/** Enters only what a fresh form would not come to by itself, so that the entries show what was special to the run. */
export async function runAgain(model: Model): Promise<void> {
  const {
    preset,
    settings,
    accounting,
    ancestors: [parent],
  } = model;
  const dataset = datasetOf(model);
  if (!dataset) throw new Error(`Its dataset, ${model.dataset.name}, is not in this workspace. Import it first.`);
  const fromModel = parent && library.models.find(({ weightsHash }) => weightsHash === parent.weightsHash)?.name;
  if (parent && !fromModel)
    throw new Error(`It was trained further from ${parent.name}, which is not in this workspace.`);

  const { agent, settings: own } = catalogue.preset(preset);
  const usualSplit = (!parent && own.split) || COMMON_SETTINGS.split.default;
  const split = settings.split === usualSplit ? {} : { split: settings.split };
  const fresh = await query('planTraining', { dataset, preset, fromModel, settings: split });
  const guessedIn = (config: AccountConfig): string[] => guessedCosts(config).map((cost) => `costs.${cost}`);
  const [guessedThen, guessedNow] = [accounting, fresh.accounting].map(guessedIn);
  const special = Object.entries(settings).filter(([key, value]) => {
    if (agent.derived?.includes(key)) return false;
    // What a basket stored of a cost that was not given is only the median of its members'.
    if (accounting.portfolio && key.startsWith('costs.'))
      return accounting.stated?.[key.slice('costs.'.length) as CostName] === 'given';
    // In the form, a guess would count as stated.
    if (guessedThen.includes(key)) return false;
    return value !== fresh.settings[key] || guessedNow.includes(key);
  });
  fillForm({ dataset, preset, fromModel, settings: { ...split, ...Object.fromEntries(special) } });
}
