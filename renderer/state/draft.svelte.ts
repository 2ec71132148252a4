import { catalogue } from './catalogue.svelte';
import { library } from './library.svelte';
import type { Dataset } from '../../src/contract/datasets';
import { schemaOf } from '../../src/contract/setting-fields';
import { BASKET_SETTINGS, type Setting, type SettingInfo, type SettingKey } from '../../src/contract/settings';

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
  entries: {} as Partial<Record<SettingKey, string>>,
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

/** Costs and dates that suit one market must not follow the user to another unseen. Inputs are in plain view, and stay. */
export function draftFor(dataset: string): void {
  if (draft.dataset === dataset) return;
  const { features } = draft.entries;
  const isSameKind = !draft.dataset || isDraftOfBasket() === Boolean(datasetNamed(dataset)?.members);
  Object.assign(draft, { dataset, entries: features === undefined ? {} : { features } });
  // An agent that was chosen for one instrument seldom suits a basket, and the other way round.
  if (!isSameKind && !draft.fromModel) draft.namedPreset = undefined;
}

const GROUPED_NUMBER = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;

/** An entry as the engine takes it. Text that is no number stays text, so that the refusal quotes it. */
export function valueOf(key: SettingKey, entry: string): unknown {
  const setting = catalogue.setting(key);
  const text = entry.trim();
  if (setting.control === 'switch') return text === 'true';
  if (setting.control !== 'number') return text;
  if (text === '') return setting.optional ? null : text;
  const number = Number(GROUPED_NUMBER.test(text) ? text.replaceAll(',', '') : text);
  return Number.isFinite(number) ? number : text;
}

const enteredValues = (): Record<string, unknown> =>
  Object.fromEntries(Object.entries(draft.entries).map(([key, entry = '']) => [key, valueOf(key, entry)]));

export function isValid(key: SettingKey, entry: string): boolean {
  const setting = catalogue.setting(key) as Partial<Setting> & SettingInfo;
  return (setting.schema ?? schemaOf(setting)).safeParse(valueOf(key, entry)).success;
}

export function entryOf(value: unknown): string {
  return typeof value === 'number' ? value.toLocaleString('en-US', { maximumFractionDigits: 20 }) : String(value ?? '');
}

/** The settings that the chosen preset's agent reads, which are those that a plan holds. */
export const keysInUse = (): SettingKey[] => catalogue.keysOf(draft.preset).filter(suitsDataset);

export function givenSettings(): Record<string, unknown> {
  const given = keysInUse().flatMap((key) => {
    const entry = draft.entries[key];
    return entry === undefined ? [] : [[key, valueOf(key, entry)]];
  });
  return Object.fromEntries(given);
}
