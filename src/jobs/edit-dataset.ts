// Changes to a dataset's instrument and to its splits and rolls.
import type { Adjustment, Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { type Instrument, instrument as instrumentSchema, presetFor } from '../contract/instrument';
import type { Input } from '../contract/operations';
import { SETTINGS } from '../contract/settings';
import { DAY, formatTime } from '../contract/time';
import { isAdjustedByVendor } from '../market/adjust';
import type { WrittenBars } from '../market/bars';
import { parseTime, wallClock, zoneOffset } from '../market/clock';
import { jumpAt } from '../market/import/proposals';
import { firstRowFrom } from '../market/ranges';
import { readBars } from '../workspace/bar-files';
import { readDataset, updateDataset } from '../workspace/datasets';
import type { Handler } from './handler';

type Edit = Input<'editDataset'>;

const costName = instrumentSchema.shape.costs.keyof();

function editCosts(costs: Instrument['costs'], changes: string[]): Instrument['costs'] {
  return changes.reduce((edited, change) => {
    const [key, text] = change.split('=');
    const name = costName.safeParse(key).data;
    if (!name || text === undefined)
      throw new UserError(`"${change}" is not NAME=VALUE with one of ${costName.options.join(', ')}.`);
    const { schema, expects } = SETTINGS[`costs.${name}`];
    if (text !== '' && !schema.safeParse(Number(text)).success)
      throw new UserError(`The cost ${name} must be ${expects}, not "${text}".`);
    return { ...edited, [name]: text === '' ? undefined : Number(text) };
  }, costs);
}

function editInstrument(dataset: Dataset, edit: Edit): Instrument {
  const isDaily = (dataset.interval ?? 0) >= DAY;
  const before = edit.instrument ? presetFor(edit.instrument, dataset) : dataset.instrument;
  const [open, close] = edit.hours?.split('-') ?? [];
  const parsed = instrumentSchema.safeParse({
    zone: edit.zone ?? before.zone,
    currency: edit.currency ?? before.currency,
    multiplier: edit.multiplier ?? before.multiplier,
    dayEnd: edit.dayEnd ?? before.dayEnd,
    daysPerYear: edit.daysPerYear ?? before.daysPerYear,
    hours: edit.hours === undefined ? before.hours : edit.hours === 'none' ? undefined : { open, close: close ?? '' },
    flatByClose: edit.flatByClose ? edit.flatByClose === 'yes' : before.flatByClose,
    costs: editCosts(before.costs, edit.cost ?? []),
  });
  if (!parsed.success)
    throw new UserError(
      `The ${parsed.error.issues[0].path[0].toString()} will not do: ${parsed.error.issues[0].message}.`,
    );
  const { zone, hours, flatByClose } = parsed.data;
  zoneOffset(zone, 0);
  if (isDaily && flatByClose) throw new UserError('Flat by the close needs bars shorter than a day.');
  if (dataset.zoneAssumed && !isDaily && zone !== 'UTC' && (hours || flatByClose)) {
    throw new UserError(
      `The times of "${dataset.name}" named no zone and were taken as UTC, so hours in ${zone} might fall on the wrong bars. Import it again with the zone of its files, even if that is UTC.`,
    );
  }
  return parsed.data;
}

/** The first bar of the new price level. For a whole day, that is the bar with the day's largest jump. */
function rowAt(bars: WrittenBars, when: string, { instrument, name }: Dataset): number {
  const from = parseTime(when, instrument.zone);
  let best = firstRowFrom(bars.time, from);
  if (best === 0 || best === bars.time.length) throw new UserError(`${when} is not between two bars of "${name}".`);
  const size = (row: number): number => Math.abs(Math.log(jumpAt(bars, row)));
  for (let row = best; when.length === 10 && bars.time[row] < from + DAY; row++) if (size(row) > size(best)) best = row;
  return best;
}

function newAdjustment(kind: Adjustment['kind'], text: string, bars: WrittenBars, dataset: Dataset): Adjustment {
  if (isAdjustedByVendor(bars)) {
    throw new UserError(`"${dataset.name}" is adjusted from its adjusted close already; a ${kind} would count twice.`);
  }
  const [when, given] = text.split('=');
  const row = rowAt(bars, when, dataset);
  const jump = jumpAt(bars, row);
  const [after, before] = given?.split(':').map(Number) ?? [];
  const ratio = kind === 'split' ? before / after : given ? Number(given) : jump;
  if (!(ratio > 0 && ratio < Infinity)) {
    throw new UserError(
      `"${text}" is not a ${kind}. Write it as ${kind === 'split' ? '2020-08-31=4:1' : '2022-06-15 or 2022-06-15=1.099'}.`,
    );
  }
  // Adjusting for a jump that is not there would make one.
  if (Math.abs(Math.log(jump / ratio)) > Math.abs(Math.log(jump)) + 0.1) {
    throw new UserError(
      `At ${formatTime(bars.time[row])} the price goes from ${bars.close[row - 1]} to ${bars.open[row]}, which is not that ${kind}. The date may be wrong, or the prices adjusted already.`,
    );
  }
  return { time: formatTime(bars.time[row]), kind, ratio, confirmed: true };
}

function editAdjustments({ adjustments, instrument, name }: Dataset, edit: Edit, added: Adjustment[]): Adjustment[] {
  const toWall = wallClock(instrument.zone);
  const matching = (when: string): Adjustment[] => {
    const isThen = ({ time }: Adjustment): boolean =>
      time === when || time.slice(0, 10) === when || formatTime(toWall(parseTime(time))).slice(0, 10) === when;
    const found = adjustments.filter((adjustment) => when === 'all' || isThen(adjustment));
    if (found.length === 0 && when !== 'all') throw new UserError(`"${name}" has no split or roll on ${when}.`);
    return found;
  };
  const [confirmed, dropped] = [edit.confirm, edit.drop].map((times) => (times ?? []).flatMap(matching));
  const kept = adjustments
    .filter((adjustment) => !dropped.includes(adjustment))
    .map((adjustment) => (confirmed.includes(adjustment) ? { ...adjustment, confirmed: true } : adjustment));
  const byTime = new Map([...kept, ...added].map((adjustment) => [adjustment.time, adjustment]));
  return [...byTime.values()].sort((a, b) => parseTime(a.time) - parseTime(b.time));
}

export const editDataset: Handler<'editDataset'> = async (edit, { workspace }) => {
  const dataset = await readDataset(workspace, edit.dataset);
  const bars = edit.split?.length || edit.roll?.length ? await readBars(workspace, dataset) : null;
  const added = (['split', 'roll'] as const).flatMap((kind) =>
    bars ? (edit[kind] ?? []).map((text) => newAdjustment(kind, text, bars, dataset)) : [],
  );
  return updateDataset(workspace, edit.dataset, (latest) => ({
    instrument: editInstrument(latest, edit),
    adjustments: editAdjustments(latest, edit, added),
  }));
};
