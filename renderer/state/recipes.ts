// Fills the form from an earlier run, or from what another screen has found.
import type { DatasetLink } from '../../src/contract/identity';
import type { Study } from '../../src/contract/studies';
import type { Model } from '../../src/contract/models';
import { catalogue } from './catalogue.svelte';
import { COMMON_SETTINGS } from '../../src/contract/settings';
import { type AccountConfig, type CostName, guessedCosts } from '../../src/contract/results';
import { query } from './calls';
import { library } from './library.svelte';
import { go } from './place.svelte';
import { draft, replaceEntries, search } from './draft.svelte';
import { entryOf } from './entries';

export interface Recipe {
  dataset: string;
  preset?: string;
  fromModel?: string;
  settings?: Record<string, unknown>;
  /** Inputs to add to those of the settings or the preset, as `--feature` does. */
  feature?: string[];
}

/** Opens Train or New study with this filled in. What was entered before is set aside. */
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
  // A single run reads none of a study's own settings.
  replaceEntries(dataset, entries, (key) => screen === 'Train' && catalogue.setting(key).group === 'study');
  Object.assign(draft, { preset, fromModel: fromModel ?? null, name: '' });
  // A search that was left in the form would make another study of it.
  if (screen === 'Studies') Object.assign(search, { name: '', axes: [] });
  go(screen, screen === 'Studies' ? { dataset, study: null } : { dataset });
}

/** What a model or an unfinished run says of how it was trained. */
export type Origin = Pick<Model, 'preset' | 'settings' | 'accounting' | 'ancestors'> & Made;
type Made = { dataset: DatasetLink; createdAt?: string };

/** For a form, where the user sees it: if its own dataset is gone, one that has that name stands in. */
export const datasetOf = (made: Made): string | undefined =>
  (library.datasetOf(made) ?? library.datasets.find(({ name }) => name === made.dataset.name))?.name;

/** Why it cannot be run again, if it cannot. */
export const lackOfDataset = (made: Made): string | null =>
  datasetOf(made) ? null : `Its dataset, ${made.dataset.name}, is not in this workspace. Import it first.`;

/** A relative is known by its weights, so it is found under whatever name it has now. */
export function relativeNamed({ name, weightsHash }: Model['ancestors'][number]): string | undefined {
  const twins = library.models.filter((other) => other.weightsHash === weightsHash);
  return (twins.find((other) => other.name === name) ?? twins.at(-1))?.name;
}

export function trainFurther(model: Model): void {
  fillForm({
    dataset: datasetOf(model) ?? library.datasets.at(0)?.name ?? '',
    preset: model.preset,
    fromModel: model.name,
    settings: {},
  });
}

export function studyAgain(study: Study): void {
  const { preset, settings, vary, against } = study.recipe;
  const { samples, ...common } = settings;
  fillForm({ dataset: datasetOf(study) ?? '', preset, settings: common }, 'Studies');
  const axes = vary.map((axis) => ({ key: axis.split('=')[0].trim(), values: axis.replace(/^[^=]*=/, '').trim() }));
  Object.assign(search, {
    axes,
    against,
    atRandom: Boolean(samples),
    samples: samples ? `${samples}` : search.samples,
  });
}

/** Enters only what a fresh form would not come to by itself, so that the entries show what was special to the run. */
export async function runAgain(origin: Origin): Promise<void> {
  const {
    preset,
    settings,
    accounting,
    ancestors: [parent],
  } = origin;
  const dataset = datasetOf(origin);
  if (!dataset) throw new Error(`${lackOfDataset(origin)}`);
  const fromModel = parent && relativeNamed(parent);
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
