import { catalogue } from './catalogue.svelte';
import { schemaOf } from '../../src/contract/setting-fields';
import { type Setting, type SettingInfo, type SettingKey } from '../../src/contract/settings';

/** What the user has typed into the form. It outlasts a visit to another screen. */
export const draft = $state({
  /** The dataset that the entries were made for. */
  dataset: '',
  /** Undefined until the user has chosen one. */
  namedPreset: undefined as string | undefined,
  /** The one that the engine would take. */
  get preset(): string {
    return this.namedPreset ?? catalogue.presetFor(enteredValues());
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
  Object.assign(draft, { dataset, entries: features === undefined ? {} : { features } });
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
export const keysInUse = (): SettingKey[] => catalogue.keysOf(draft.preset);

export function givenSettings(): Record<string, unknown> {
  const given = keysInUse().flatMap((key) => {
    const entry = draft.entries[key];
    return entry === undefined ? [] : [[key, valueOf(key, entry)]];
  });
  return Object.fromEntries(given);
}
