import type { PresetName } from '../../../src/contract/presets';
import { type Setting, type SettingKey, SETTINGS } from '../../../src/contract/settings';

/** What the user has typed into the form. It outlasts a visit to another screen. */
export const draft = $state({
  /** The dataset that the entries were made for. */
  dataset: '',
  preset: 'default' as PresetName,
  /** Empty takes the suggested name. */
  name: '',
  entries: {} as Partial<Record<SettingKey, string>>,
});

export const settingOf = (key: SettingKey): Setting<unknown> => SETTINGS[key];

const GROUPED_NUMBER = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;

/** An entry as the engine takes it. Text that is no number stays text, so that the refusal quotes it. */
export function valueOf(key: SettingKey, entry: string): unknown {
  const setting = settingOf(key);
  const text = entry.trim();
  if (setting.control === 'switch') return text === 'true';
  if (setting.control !== 'number') return text;
  if (text === '') return setting.optional ? null : text;
  const number = Number(GROUPED_NUMBER.test(text) ? text.replaceAll(',', '') : text);
  return Number.isFinite(number) ? number : text;
}

export function entryOf(value: unknown): string {
  return typeof value === 'number' ? value.toLocaleString('en-US', { maximumFractionDigits: 20 }) : String(value ?? '');
}

export const givenSettings = (): Record<string, unknown> =>
  Object.fromEntries(Object.entries(draft.entries).map(([key, entry]) => [key, valueOf(key as SettingKey, entry)]));
