import { catalogue, checkSettings } from '../agents/registry';
import { usualCapital } from '../contract/currency';
import type { Adjustment, BasketMember, Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { displacedCarry, type Instrument, INSTRUMENT_PRESETS } from '../contract/instrument';
import type { ModelInfo } from '../contract/models';
import { quotesCharged } from '../contract/quotes';
import { type AccountConfig, COST_NAMES, type CostName } from '../contract/results';
import {
  BASKET_SETTINGS,
  COMMON_SETTINGS,
  type SettingKey,
  type Settings,
  type SettingSource,
} from '../contract/settings';
import { STOP_KEYS } from '../contract/stops';
import type { Criteria } from '../contract/verdict';
import { checkSizing } from '../trading/sizing';
import { withPortfolio } from './basket-account';

interface Layers {
  /** From flags, a config file or the form. */
  given: Record<string, unknown>;
  model?: Pick<ModelInfo, 'settings' | 'accounting'> & Partial<Pick<ModelInfo, 'dataset'>>;
  preset?: Partial<Settings>;
  instrument: Instrument;
  /** The instrument's dataset, to tell whether it is the model's own, and what it knows of the spread. */
  dataset: Pick<Dataset, 'name' | 'hash'> &
    Partial<Pick<Dataset, 'columns' | 'side' | 'lowest' | 'members' | 'adjustments'>>;
}

export interface Resolved {
  settings: Settings;
  sources: Record<SettingKey, SettingSource>;
  accounting: AccountConfig;
}

type Model = NonNullable<Layers['model']>;
type Stated = NonNullable<AccountConfig['stated']>;
/** The settings that an instrument has a say in. */
export type InstrumentSetting = keyof Stated;
/** Values from one place, with how they were stated; null for guesses. */
type Layer = [source: SettingSource, values: Partial<Settings>, stated: Stated[InstrumentSetting] | null];

export const INSTRUMENT_SETTINGS: InstrumentSetting[] = [...COST_NAMES, 'multiplier'];
export const FEES: InstrumentSetting[] = ['perUnit', 'rate'];
export const keyOf = (name: InstrumentSetting) => (name === 'multiplier' ? name : (`costs.${name}` as const));

const settingsOf = (names: InstrumentSetting[], valueOf: (name: InstrumentSetting) => unknown): Partial<Settings> =>
  Object.fromEntries(names.map((name) => [keyOf(name), valueOf(name)]));

/** Earlier models recorded only an assumed rate or slippage. Any other value at its default is taken as unstated. */
function statedBy({ settings, accounting: { stated, assumed } }: Model): Stated {
  if (stated) return stated;
  const isPreset = Object.values(INSTRUMENT_PRESETS).some(({ costs }) =>
    COST_NAMES.every((cost) => (settings[keyOf(cost)] ?? 0) === (costs[cost] ?? 0)),
  );
  const wasStated = (name: InstrumentSetting): boolean =>
    name === 'rate' || name === 'slippage'
      ? !assumed.includes(name)
      : keyOf(name) in settings && settings[keyOf(name)] !== COMMON_SETTINGS[keyOf(name)].default;
  return Object.fromEntries(
    INSTRUMENT_SETTINGS.filter(wasStated).map((name) => [
      name,
      isPreset && name !== 'multiplier' ? 'instrument' : 'given',
    ]),
  );
}

/** Every stated value, the strongest first, and then the instrument's guesses. */
function layersOf({ given, model, preset = {}, instrument, dataset }: Layers): Layer[] {
  const own = { ...instrument.costs, multiplier: instrument.multiplier };
  const guesses: InstrumentSetting[] = instrument.assumed ?? [];
  const confirmed = INSTRUMENT_SETTINGS.filter((name) => own[name] !== undefined && !guesses.includes(name));

  const { name, hash } = model?.dataset ?? {};
  const isElsewhere = dataset && hash && dataset.hash !== hash && dataset.name !== name;
  const stated = model ? statedBy(model) : {};
  const saved = checkSettings(model?.settings ?? {});
  const capital = usualCapital(instrument.currency);
  // An amount of another currency means nothing here.
  if (model && model.accounting.currency !== instrument.currency && capital !== usualCapital(model.accounting.currency))
    delete saved.capital;
  const savedOf = (names: InstrumentSetting[]): Partial<Settings> => settingsOf(names, (name) => saved[keyOf(name)]);
  // What was set for a model was set for its own dataset. The rest of its costs only fill in what an instrument lacks,
  // and its fee is not added to an instrument's fee of the other form.
  const overriding = INSTRUMENT_SETTINGS.filter((name) => stated[name] === 'given' && !isElsewhere);
  const hasFee = Boolean(confirmed.includes('rate') || (confirmed.includes('perUnit') && own.perUnit));
  const fillingIn = INSTRUMENT_SETTINGS.filter((name) => stated[name] && !(hasFee && FEES.includes(name)));
  return [
    ['given', checkSettings(given), 'given'],
    ['model', { ...saved, ...settingsOf(INSTRUMENT_SETTINGS, () => undefined), ...savedOf(overriding) }, 'given'],
    ['preset', preset, 'given'],
    ['instrument', settingsOf(confirmed, (name) => own[name]), 'instrument'],
    ['instrument', capital === COMMON_SETTINGS.capital.default ? {} : { capital }, null],
    ['model', savedOf(fillingIn), 'instrument'],
    [
      'instrument',
      settingsOf(
        guesses.filter((name) => !displacedCarry(instrument).includes(name as CostName)),
        (name) => own[name],
      ),
      null,
    ],
  ];
}

/** A fee per unit of 0 says only that the fee is not per unit. */
function isFeeStated(settings: Settings, stated: Stated, model?: Model): boolean {
  const perUnit = settings['costs.perUnit'];
  // An earlier model paid the assumed rate on top of its fee per unit, and keeps the costs of its stored results.
  const paidBoth =
    model?.accounting.assumed.includes('rate') &&
    statedBy(model).perUnit &&
    model.settings['costs.perUnit'] === perUnit;
  return Boolean(stated.rate || (stated.perUnit && perUnit !== 0 && !paidBoth));
}

const isConfirmedRoll = ({ kind, confirmed }: Adjustment): boolean => kind === 'roll' && confirmed;

/** Takes each setting from the first layer that has it. A stated value beats an assumed one, wherever each came from. */
function resolveOne(from: Layers): Resolved {
  const layers = layersOf(from);
  const layerOf = (key: SettingKey): Layer | undefined => layers.find(([, values]) => values[key] !== undefined);
  const each = (valueOf: (key: SettingKey) => unknown) =>
    Object.fromEntries(catalogue.keys.map((key) => [key, valueOf(key)]));
  const settings = each((key) => (layerOf(key) ? layerOf(key)?.[1][key] : catalogue.setting(key).default)) as Settings;
  const sources = each((key) => layerOf(key)?.[0] ?? 'default') as Resolved['sources'];

  const stated: Stated = {};
  for (const name of INSTRUMENT_SETTINGS) {
    const how = layerOf(keyOf(name))?.[2];
    if (how) stated[name] = how;
  }
  const hasFee = isFeeStated(settings, stated, from.model);
  for (const fee of hasFee ? FEES.filter((name) => !stated[name]) : []) {
    [settings[keyOf(fee)], sources[keyOf(fee)]] = [0, 'default'];
  }

  const { fill, capital, quantity, multiplier, longOnly } = settings;
  const { currency, daysPerYear, lot, rollsPerYear } = from.instrument;
  const sizing = {
    capital,
    quantity,
    volTarget: settings.volTarget ?? undefined,
    maxLeverage: settings.maxLeverage ?? undefined,
    compound: settings.compound || undefined,
    lot,
    multiplier,
  };
  checkSizing(sizing);
  if (quantity === null && from.dataset?.lowest !== undefined) throw new UserError('quantity-needed');
  const charged = COST_NAMES.filter((cost) => (cost !== 'spread' && cost !== 'impact') || stated[cost]);
  const costs = Object.fromEntries(charged.map((cost) => [cost, settings[keyOf(cost)]])) as AccountConfig['costs'];
  const funding = from.instrument.funding?.id;
  const quotes = quotesCharged({ ...from.dataset, instrument: from.instrument });
  const isKnown = { rate: hasFee, slippage: stated.slippage, spread: stated.spread || quotes?.columns.length !== 0 };
  const assumed = (['rate', 'slippage', 'spread'] as const).filter((cost) => !isKnown[cost]);
  return {
    settings,
    sources,
    accounting: {
      fill,
      ...sizing,
      ...Object.fromEntries(STOP_KEYS.flatMap((key) => (settings[key] === null ? [] : [[key, settings[key]]]))),
      longOnly,
      costs,
      quotes,
      funding,
      // Rolls whose dates are known are paid on those dates.
      ...(rollsPerYear && !from.dataset?.adjustments?.some(isConfirmedRoll) && { rollsPerYear }),
      currency,
      daysPerYear,
      assumed,
      stated,
    },
  };
}

export function resolveSettings(from: Layers): Resolved {
  const [whole, members] = [resolveOne(from), from.dataset?.members];
  const resolveMember = (member: BasketMember): AccountConfig => {
    const dataset = { ...member, name: from.dataset.name, hash: from.dataset.hash };
    return resolveOne({ ...from, instrument: member.instrument, dataset }).accounting;
  };
  if (members) return withPortfolio(whole, members, members.map(resolveMember));
  const key = BASKET_SETTINGS.find(
    (key) => whole.sources[key] === 'given' && whole.settings[key] !== catalogue.setting(key).default,
  );
  if (key) throw new UserError('setting-for-basket', { key });
  return whole;
}

/** Puts back the costs and the instrument's details that something began with, whatever they would resolve to now. */
export function withCostsOf<Own extends Resolved>(resolved: Own, began: AccountConfig): Own {
  const { costs, quotes, funding, multiplier, lot, currency, daysPerYear, assumed, stated } = began;
  return {
    ...resolved,
    settings: {
      ...resolved.settings,
      ...settingsOf(INSTRUMENT_SETTINGS, (name) => ({ ...costs, multiplier })[name] ?? 0),
    },
    accounting: {
      ...resolved.accounting,
      costs,
      quotes,
      funding,
      multiplier,
      lot,
      currency,
      daysPerYear,
      assumed,
      stated,
    },
  };
}

export const criteriaOf = ({ minSharpe, trials }: Criteria): Criteria => ({ minSharpe, trials });

/** `--trials N` is `--set trials=N`. */
export const withTrials = ({ settings, trials }: { settings: Record<string, unknown>; trials?: number }) =>
  trials === undefined ? settings : { ...settings, trials };
