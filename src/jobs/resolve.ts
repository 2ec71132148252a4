import type { Instrument } from '../contract/instrument';
import type { Accounting } from '../contract/results';
import { checkSettings, SETTING_KEYS, type SettingKey, SETTINGS, type Settings } from '../contract/settings';
import type { SettingSource } from '../contract/settings';
import type { ModelInfo } from '../contract/models';

interface Layers {
  /** From flags, a config file or the form. */
  given: Record<string, unknown>;
  model?: Pick<ModelInfo, 'settings' | 'accounting'>;
  preset?: Partial<Settings>;
  instrument: Instrument;
}

export interface Resolved {
  settings: Settings;
  sources: Record<SettingKey, SettingSource>;
  accounting: Accounting;
}

/** Takes each setting from the first layer that has it. */
export function resolveSettings({ given, model, preset = {}, instrument }: Layers): Resolved {
  // A cost that the model only assumed gives way to one that the instrument states.
  const assumedByModel = model?.accounting.assumed.map((cost) => `costs.${cost}`) ?? [];
  const fromModel = Object.entries(model?.settings ?? {}).filter(([key]) => !assumedByModel.includes(key));
  const instrumentCosts = Object.entries(instrument.costs).map(([cost, value]) => [`costs.${cost}`, value]);
  const layers: [SettingSource, Partial<Settings>][] = [
    ['given', checkSettings(given)],
    ['model', checkSettings(Object.fromEntries(fromModel))],
    ['preset', preset],
    ['instrument', { multiplier: instrument.multiplier, ...Object.fromEntries(instrumentCosts) }],
  ];

  const settings = {} as Record<SettingKey, unknown>;
  const sources = {} as Resolved['sources'];
  for (const key of SETTING_KEYS) {
    const [source, layer] = layers.find(([, layer]) => layer[key] !== undefined) ?? ['default', null];
    sources[key] = source;
    settings[key] = layer ? layer[key] : SETTINGS[key].default;
  }
  return {
    settings: settings as Settings,
    sources,
    accounting: accountingOf(settings as Settings, sources, instrument),
  };
}

function accountingOf(settings: Settings, sources: Resolved['sources'], instrument: Instrument): Accounting {
  const { fill, capital, quantity, multiplier, longOnly } = settings;
  return {
    fill,
    capital,
    quantity,
    multiplier,
    longOnly,
    costs: {
      perUnit: settings['costs.perUnit'],
      rate: settings['costs.rate'],
      slippage: settings['costs.slippage'],
      carryLong: settings['costs.carryLong'],
      carryShort: settings['costs.carryShort'],
    },
    currency: instrument.currency,
    daysPerYear: instrument.daysPerYear,
    assumed: (['rate', 'slippage'] as const).filter((cost) => sources[`costs.${cost}`] === 'default'),
  };
}
