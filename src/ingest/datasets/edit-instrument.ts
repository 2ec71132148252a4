// Changes to what a dataset says is being traded: its clock, hours, unit and costs.
import type { Dataset } from '../../contract/datasets';
import { readHours, readTimeOfDay } from '../../contract/entries/times';
import { readZone } from '../../contract/entries/zones';
import { UserError } from '../../contract/errors';
import {
  type Instrument,
  instrument as instrumentSchema,
  presetFor,
  withConfirmedCosts,
  withStatedCosts,
} from '../../contract/instrument';
import { costName } from '../../contract/results';
import type { Fields } from '../../contract/messages';
import type { Input } from '../../contract/operations';
import { fromText } from '../../contract/setting-fields';
import { COMMON_SETTINGS } from '../../contract/settings';
import { isDaily } from '../../contract/trading-dates';

export type Edit = Input<'editDataset'>;
export type Edited = Pick<Dataset, 'name' | 'interval' | 'instrument' | 'zoneAssumed'>;

function parseCosts(changes: string[]): Instrument['costs'] {
  return changes.reduce((edited, change) => {
    const [key, text] = change.split('=');
    const name = costName.safeParse(key).data;
    if (!name || text === undefined) throw new UserError('bad-cost-choice', { choice: change });
    if (text.trim() === '') return { ...edited, [name]: undefined };
    const setting = COMMON_SETTINGS[`costs.${name}`];
    const { data: value } = setting.schema.safeParse(fromText(setting, text));
    if (value === undefined) throw new UserError('bad-cost', { cost: name, text });
    return { ...edited, [name]: value };
  }, {});
}

export function refuseHoursOnAssumedZone(dataset: Edited) {
  const { zone, hours, flatByClose } = dataset.instrument;
  if (dataset.zoneAssumed && !isDaily(dataset) && zone !== 'UTC' && (hours || flatByClose))
    throw new UserError('hours-on-assumed-zone', { name: dataset.name, zone });
}

export function editInstrument(dataset: Edited, edit: Partial<Edit>): Instrument {
  const before = edit.instrument ? presetFor(edit.instrument, dataset) : dataset.instrument;
  const stated = withStatedCosts(before, parseCosts(edit.cost ?? []));
  const { costs, assumed } = edit.confirmCosts ? withConfirmedCosts(stated) : stated;
  const parsed = instrumentSchema.safeParse({
    zone: edit.zone === undefined ? before.zone : readZone(edit.zone),
    currency: edit.currency ?? before.currency,
    multiplier: edit.multiplier ?? before.multiplier,
    lot: (edit.lot ?? before.lot) || undefined,
    rollsPerYear: (edit.rollsPerYear ?? before.rollsPerYear) || undefined,
    dayEnd: edit.dayEnd === undefined ? before.dayEnd : readTimeOfDay(edit.dayEnd),
    daysPerYear: edit.daysPerYear ?? before.daysPerYear,
    hours: edit.hours === undefined ? before.hours : readHours(edit.hours),
    // Saying no to what was never set is no change.
    flatByClose: edit.flatByClose === 'yes' || (edit.flatByClose && before.flatByClose ? false : before.flatByClose),
    costs,
    assumed,
    hasTickVolume: edit.volume ? edit.volume === 'ticks' : before.hasTickVolume,
    funding: before.funding,
    side: edit.side ?? before.side,
    ignoresQuotes: edit.quotes ? edit.quotes === 'no' || undefined : before.ignoresQuotes,
  });
  if (!parsed.success)
    throw new UserError('bad-instrument-field', {
      field: parsed.error.issues[0].path[0] as Fields['bad-instrument-field']['field'],
    });
  if (isDaily(dataset) && parsed.data.flatByClose) throw new UserError('flat-on-daily-bars');
  refuseHoursOnAssumedZone({ ...dataset, instrument: parsed.data });
  return parsed.data;
}
