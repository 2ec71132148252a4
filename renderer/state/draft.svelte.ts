import { catalogue } from './catalogue.svelte';
import { readField, refusalOf } from './entries';
import { library } from './library.svelte';
import type { Dataset } from '../../src/contract/datasets';
import type { Renaming } from '../../src/contract/identity';
import { BASKET_SETTINGS, type SettingKey } from '../../src/contract/settings';

export type Entries = Partial<Record<SettingKey, string>>;

/** What the user has typed into the form. It outlasts a visit to another screen. */
export const draft = $state({
  /** The dataset that the entries were made for. */
  dataset: '',
  /** Undefined until the user has chosen one. */
  namedPreset: undefined as string | undefined,
  /** The one that the engine would take. */
  get preset(): string {
    return this.namedPreset ?? catalogue.presetFor(enteredValues(), datasetOfDraft());
  },
  set preset(name: string | undefined) {
    this.namedPreset = name;
  },
  /** The model to train further, whose preset is then the one above. */
  fromModel: null as string | null,
  /** Empty takes the suggested name. */
  name: '',
  entries: {} as Entries,
  /** Those that were last taken out of the form, which it offers back. */
  aside: null as { dataset: string; entries: Entries; replacements: Entries } | null,
});

const datasetNamed = (name: string): Dataset | undefined => library.datasets.find((dataset) => dataset.name === name);
const datasetOfDraft = (): Dataset | undefined => datasetNamed(draft.dataset);
export const isDraftOfBasket = (): boolean => Boolean(datasetOfDraft()?.members);

/** A basket is sized by capital, and each of its members has its own multiplier. */
const ONE_INSTRUMENT_SETTINGS = ['quantity', 'multiplier', 'paperFee'];

/** Whether the form's dataset has a use for this setting. */
export const suitsDataset = (key: SettingKey): boolean =>
  !(isDraftOfBasket() ? ONE_INSTRUMENT_SETTINGS : BASKET_SETTINGS).includes(key);

/** Those that a basket's form shows together, and not under Advanced. */
export const portfolioKeys = (): SettingKey[] =>
  isDraftOfBasket() ? [...BASKET_SETTINGS, 'volTarget', 'maxLeverage', 'longOnly'] : [];

/** A replication is of one instrument. */
export const presetsOnOffer = () => catalogue.presets.filter(({ agent }) => !(isDraftOfBasket() && agent.replicates));

export interface Axis {
  key: SettingKey | 'preset';
  /** As `--vary` takes them. */
  values: string;
}

/** What only New study has. */
export const search = $state({ name: '', axes: [] as Axis[], atRandom: false, samples: '8', against: [] as string[] });

/** Costs, amounts and dates that suit one market must not follow the user to another unseen. */
const isOfMarket = (key: SettingKey): boolean =>
  catalogue.setting(key).group === 'costs' ||
  [...ONE_INSTRUMENT_SETTINGS, 'capital', 'publishedFee', 'split', 'testFrom'].includes(key);

const entriesWhere = (test: (key: SettingKey) => boolean): Entries =>
  Object.fromEntries(Object.entries(draft.entries).filter(([key]) => test(key)));

/** The entries that belong to a market, for each dataset that the form has left. */
// eslint-disable-next-line svelte/prefer-svelte-reactivity -- it is read and written in effects, and nothing shows it
const keptFor = new Map<string, Entries>();

export function followDatasetsInDraft(renamed: Renaming): void {
  draft.dataset = renamed(draft.dataset) ?? draft.dataset;
  if (draft.aside) draft.aside.dataset = renamed(draft.aside.dataset) ?? draft.aside.dataset;
  const moved = [...keptFor].filter(([name]) => renamed(name) !== name);
  for (const [name] of moved) keptFor.delete(name);
  for (const [name, entries] of moved) {
    const now = renamed(name);
    if (now !== null) keptFor.set(now, entries);
  }
}

/** Puts other entries in the form. Those that it had stay if `stays` says so, and are otherwise set aside. */
export function replaceEntries(dataset: string, entries: Entries, stays: (key: SettingKey) => boolean): void {
  keptFor.set(draft.dataset, entriesWhere(isOfMarket));
  const lost = entriesWhere((key) => !stays(key) && entries[key] !== draft.entries[key]);
  const aside = { dataset: draft.dataset, entries: lost, replacements: { ...entries } };
  Object.assign(draft, { dataset, aside, entries: { ...entriesWhere(stays), ...entries } });
}

export function draftFor(dataset: string): void {
  if (draft.dataset === dataset) return;
  const isSameKind = !draft.dataset || isDraftOfBasket() === Boolean(datasetNamed(dataset)?.members);
  replaceEntries(dataset, keptFor.get(dataset) ?? {}, (key) => !isOfMarket(key));
  // An agent that was chosen for one instrument seldom suits a basket, and the other way round.
  if (!isSameKind && !draft.fromModel) draft.namedPreset = undefined;
}

/** Throws for an entry that will not do. */
export const readSetting = (key: SettingKey, entry: string): unknown => readField(catalogue.setting(key), entry);

/** An entry as the engine takes it. One that will not do stays text, so that the engine refuses it and says why. */
export const valueOf = (key: SettingKey, entry: string): unknown =>
  refusalOf(() => readSetting(key, entry)) === null ? readSetting(key, entry) : entry.trim();

const enteredValues = (): Record<string, unknown> =>
  Object.fromEntries(Object.entries(draft.entries).map(([key, entry = '']) => [key, valueOf(key, entry)]));

/** The settings that the chosen preset's agent reads, which are those that a plan holds. */
export const keysInUse = (): SettingKey[] => catalogue.keysOf(draft.preset).filter(suitsDataset);

export function givenSettings(): Record<string, unknown> {
  const given = keysInUse().flatMap((key) => {
    const entry = draft.entries[key];
    return entry === undefined ? [] : [[key, valueOf(key, entry)]];
  });
  return Object.fromEntries(given);
}
