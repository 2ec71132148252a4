// The form's entries are the Train screen's, so that what was tried there is what is studied. It adds a search.
import type { Request } from '../../../src/contract/operations';
import { catalogue } from '../../state/catalogue.svelte';
import { itemsOf } from '../../../src/contract/setting-fields';
import { type SettingKey } from '../../../src/contract/settings';
import { type Axis, draft, presetsOnOffer, search, suitsDataset, valueOf } from '../../state/draft.svelte';

export const studyPresets = (): string[] =>
  presetsOnOffer()
    .filter(({ agent }) => agent.can.study)
    .map(({ name }) => name);

/** A study makes its own ranges and writes no log, and `samples` belongs to the search. */
const LEFT_OUT: SettingKey[] = ['split', 'tensorboard', 'samples'];

export const isSearched = (key: Axis['key']): boolean => search.axes.some((axis) => axis.key === key);

function presetsInUse(): string[] {
  const searched = itemsOf(search.axes.find(({ key }) => key === 'preset')?.values ?? '');
  return searched.length > 0 ? searched : [draft.preset];
}

const isRead = (key: SettingKey): boolean =>
  !LEFT_OUT.includes(key) &&
  suitsDataset(key) &&
  (catalogue.setting(key).group === 'study' || presetsInUse().some((name) => catalogue.reads(name, key)));

/** The settings that have one value in the whole study. */
export const commonKeys = (): SettingKey[] => catalogue.keys.filter((key) => isRead(key) && !isSearched(key));

/** The folds share one account and one design, so those cannot be searched. */
export const searchableKeys = (): SettingKey[] =>
  commonKeys().filter(
    (key) =>
      key === 'confidence' ||
      !(
        catalogue.isAccountSetting(key) ||
        catalogue.setting(key).group === 'study' ||
        key === 'seed' ||
        key === 'threads'
      ),
  );

export function recipeFor(dataset: string): Request<'planStudy'> {
  const entries: typeof draft.entries = { ...draft.entries, samples: search.samples };
  const keys = [...commonKeys(), ...(search.atRandom && search.axes.length > 0 ? (['samples'] as const) : [])];
  const given = keys.flatMap((key) => (entries[key] === undefined ? [] : [[key, valueOf(key, entries[key])]]));
  const vary = search.axes.filter(({ values }) => values.trim()).map(({ key, values }) => `${key}=${values}`);
  return {
    dataset,
    preset: draft.namedPreset,
    settings: Object.fromEntries(given),
    vary,
    against: [...search.against],
  };
}
