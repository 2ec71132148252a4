// A stored model, run or study opens on its dataset as that was then, whatever has been done to it since.
import type { Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import type { DatasetLink } from '../contract/identity';
import { INSTRUMENT_PRESETS } from '../contract/instrument';
import { type MadeOn, madeOnOf } from '../contract/made-on';
import { type AccountConfig, COST_NAMES } from '../contract/results';
import { datasetForModel, readDataset } from '../workspace/datasets';
import { marketKey } from '../workspace/markets';
import { FEES, INSTRUMENT_SETTINGS, type InstrumentSetting, keyOf, type Resolved, withCostsOf } from './resolve';

/** What a stored result says of its dataset. The first release kept no `madeOn`, only a market key or a time. */
export interface Origin {
  dataset: DatasetLink & { key?: string };
  accounting: AccountConfig;
  madeOn?: MadeOn;
  createdAt?: string;
}

/** Hours and adjustments that the first release may have edited away without a record. The market key tells the right ones. */
function* guesses({ instrument, adjustments }: MadeOn): Generator<MadeOn> {
  const likely = [instrument, ...Object.values(INSTRUMENT_PRESETS)];
  const valuesOf = <Key extends keyof MadeOn['instrument']>(key: Key) => new Set(likely.map((one) => one[key]));
  const confirmedUpTo = (count: number) =>
    adjustments.map((one, index) => ({ ...one, confirmed: one.confirmed && index < count }));
  for (let count = adjustments.length; count >= 0; count--)
    for (const zone of valuesOf('zone'))
      for (const dayEnd of valuesOf('dayEnd'))
        for (const hours of valuesOf('hours'))
          for (const flatByClose of [false, true])
            yield {
              instrument: { ...instrument, zone, dayEnd, hours, flatByClose },
              adjustments: confirmedUpTo(count),
            };
}

/** Null if the key fits none. */
function recover({ dataset: { key }, accounting, createdAt }: Origin, version: Dataset): MadeOn | null {
  const history = [...(version.earlierTerms ?? []), { ...madeOnOf(version), until: null }];
  const since = history.filter(({ until }) => !until || !createdAt || Date.parse(until) > Date.parse(createdAt));
  const fits = (madeOn: MadeOn): boolean => !key || marketKey({ ...version, ...madeOn }) === key;
  const found = [...since, ...history].find(fits) ?? [...guesses(history[0])].find(fits);
  if (!found) return null;
  // The account is a record of the rest. A cost that it assumed was not stated then.
  const { currency, daysPerYear, assumed } = accounting;
  const stated = Object.entries(found.instrument.costs).filter(([cost]) => !(assumed as string[]).includes(cost));
  const instrument = { ...found.instrument, currency, daysPerYear, costs: Object.fromEntries(stated) };
  return { instrument, adjustments: found.adjustments };
}

export interface DatasetVersions {
  /** The very bars, with the instrument and adjustments of that time. */
  original: Dataset;
  /** The newest version of the dataset that holds them, whatever it is called now. */
  current: Dataset;
}

/** A version of a dataset, with the instrument and adjustments that a stored item was made on. */
export function originalOf(origin: Origin, version: Dataset): Dataset {
  const madeOn = origin.madeOn ?? recover(origin, version);
  if (!madeOn) throw new UserError('dataset-history-lost', { dataset: version.name });
  // A proposal changes no price, and one that the user has dropped since was a real move then too.
  const adjustments = madeOn.adjustments.filter(
    ({ confirmed, time }) => confirmed || version.adjustments.some((now) => now.time === time),
  );
  return { ...version, instrument: madeOn.instrument, joins: madeOn.joins, adjustments };
}

export async function versionsOf(workspace: string, origin: Origin): Promise<DatasetVersions> {
  const version = await datasetForModel(workspace, origin.dataset, origin.createdAt);
  const current = await readDataset(workspace, version.name);
  // A jump that is settled as a real move today was one then too, if it is in these bars.
  const settled = current.realJumps?.filter((time) => Date.parse(time) <= Date.parse(version.last.time));
  const realJumps = [...new Set([...(version.realJumps ?? []), ...(settled ?? [])])];
  const original = originalOf(origin, { ...version, realJumps });
  const adjustments = original.adjustments.filter(({ confirmed, time }) => confirmed || !realJumps.includes(time));
  return { original: { ...original, adjustments }, current };
}

/** For a result that can be shown without its bars. */
export const versionsIfAny = (workspace: string, origin: Origin): Promise<DatasetVersions | null> =>
  versionsOf(workspace, origin).catch((error) => (error instanceof UserError ? null : Promise.reject(error)));

/** Puts a stored account's costs, assumed ones too, in place of all but those that are given now. */
export function withStoredCosts(
  resolved: Resolved,
  stored: AccountConfig,
  given: Record<string, unknown> = {},
): Resolved {
  const isGiven = (name: InstrumentSetting): boolean => given[keyOf(name)] !== undefined;
  if (!INSTRUMENT_SETTINGS.some(isGiven)) return withCostsOf(resolved, stored);
  // A fee that is stated may replace one that was guessed.
  const isAnew = (name: InstrumentSetting): boolean => isGiven(name) || (FEES.includes(name) && FEES.some(isGiven));
  const now = resolved.accounting;
  const kept = COST_NAMES.filter((cost) => !isAnew(cost)).map((cost) => [cost, stored.costs[cost]]);
  return withCostsOf(resolved, {
    ...now,
    multiplier: isAnew('multiplier') ? now.multiplier : stored.multiplier,
    costs: { ...now.costs, ...Object.fromEntries(kept) },
    quotes: stored.quotes,
    funding: stored.funding,
    assumed: [...stored.assumed.filter((cost) => !isAnew(cost)), ...now.assumed.filter(isAnew)],
  });
}
