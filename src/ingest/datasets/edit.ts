// An edit of a dataset, which leaves its bars as they are. Its splits, rolls and dividends are settled here.
import type { Adjustment, Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { DAY, formatTime } from '../../contract/time';
import { isDaily, tradingDate } from '../../contract/trading-dates';
import { adjust, isAdjustedByVendor, isInAdjustedClose, jumpAt } from '../../market/adjust';
import type { Bars, WrittenBars } from '../../market/bars';
import { parseTime, wallClock } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { readBars } from '../../workspace/bar-files';
import { type DatasetEdits, updateDataset } from '../../workspace/datasets';
import { type Action, dividendsIn } from '../5-check/listed-actions';
import { inOrder } from '../6-append/carry-adjustments';
import { fundingOfColumn, fundingOfFile } from '../funding/attach';
import { type Edit, editInstrument } from './edit-instrument';

/** The first bar of the new price level. For a whole day, that is the bar with the day's largest jump. */
function rowAt(bars: Bars, when: string, dataset: Dataset, takesFirst = false): number {
  const { instrument, name } = dataset;
  const from = parseTime(when, instrument.zone);
  const isTradingDate = when.length === 10 && isDaily(dataset);
  let best = isTradingDate
    ? bars.time.findIndex((time) => tradingDate(dataset, formatTime(time)) >= when)
    : firstRowFrom(bars.time, from);
  if (best <= 0 || best === bars.time.length) throw new UserError('not-between-bars', { name, when });
  if (isTradingDate || takesFirst) return best;
  const size = (row: number): number => Math.abs(Math.log(jumpAt(bars, row)));
  for (let row = best; when.length === 10 && bars.time[row] < from + DAY; row++) if (size(row) > size(best)) best = row;
  return best;
}

function actionsOf(kind: Adjustment['kind'], text: string, bars: WrittenBars, dataset: Dataset): Action[] {
  const twice = new UserError('adjusted-already', { name: dataset.name, kind });
  const amounts = kind === 'dividend' && bars.columns.get(text);
  if (amounts && isAdjustedByVendor(bars)) throw twice;
  if (amounts) return dividendsIn(bars, amounts);

  const [when, given] = text.split('=');
  if (kind === 'dividend' && !given) throw new UserError('bad-adjustment', { text, kind });
  const { bars: prices } = adjust(bars, []);
  const row = rowAt(prices, when, dataset, kind === 'dividend');
  const jump = jumpAt(prices, row);
  const [after, before] = given?.split(':').map(Number) ?? [];
  const ratio = {
    split: before / after,
    roll: given ? Number(given) : jump,
    dividend: 1 - Number(given) / bars.close[row - 1],
  }[kind];
  if (!(ratio > 0 && ratio < (kind === 'dividend' ? 1 : Infinity)))
    throw new UserError('bad-adjustment', { text, kind });
  const asWritten = kind === 'roll' && !given ? jumpAt(bars, row) : ratio;
  if (isInAdjustedClose(bars, row, { kind, ratio: asWritten })) throw twice;
  // Adjusting for a jump that is not there would make one.
  if (Math.abs(Math.log(jump / ratio)) > Math.abs(Math.log(jump)) + 0.1)
    throw new UserError('no-such-jump', { time: bars.time[row], from: bars.close[row - 1], to: bars.open[row], kind });
  return [{ row, kind, ratio }];
}

function newAdjustments(edit: Edit, bars: WrittenBars, dataset: Dataset): Adjustment[] {
  const missed = isAdjustedByVendor(bars) && { missedByVendor: true };
  return (['split', 'roll', 'dividend'] as const)
    .flatMap((kind) => (edit[kind] ?? []).flatMap((text) => actionsOf(kind, text, bars, dataset)))
    .map(({ row, kind, ratio }) => ({ time: formatTime(bars.time[row]), kind, ratio, confirmed: true, ...missed }));
}

/** The splits and rolls of a time, a date or "all". */
export function adjustmentsOn(when: string, dataset: Dataset): Adjustment[] {
  const { adjustments, instrument } = dataset;
  const toWall = wallClock(instrument.zone);
  const localDate = (time: string): string =>
    isDaily(dataset) ? tradingDate(dataset, time) : formatTime(toWall(parseTime(time))).slice(0, 10);
  const isThen = ({ time }: Adjustment): boolean => [time, time.slice(0, 10), localDate(time)].includes(when);
  return adjustments.filter((adjustment) => when === 'all' || isThen(adjustment));
}

const byTime = (a: string, b: string): number => parseTime(a) - parseTime(b);

/** A jump is either adjusted for or real, so giving it as one takes it from the other. */
function editJumps(dataset: Dataset, edit: Edit, added: Adjustment[], declaredReal: string[]) {
  const confirmed = (edit.confirm ?? []).flatMap((when) => {
    const found = adjustmentsOn(when, dataset);
    if (found.length === 0 && when !== 'all') throw new UserError('no-such-adjustment', { name: dataset.name, when });
    return found;
  });
  const dropped = (edit.drop ?? []).flatMap((when) => adjustmentsOn(when, dataset)).map(({ time }) => time);
  const real = new Set([...(dataset.realJumps ?? []), ...dropped, ...declaredReal]);
  const kept = dataset.adjustments
    .filter(({ time }) => !real.has(time))
    .map((adjustment) => (confirmed.includes(adjustment) ? { ...adjustment, confirmed: true } : adjustment));
  for (const { time } of added) real.delete(time);
  return {
    adjustments: inOrder([...kept, ...added]),
    realJumps: real.size > 0 ? [...real].sort(byTime) : undefined,
  };
}

/** Empty where the edit leaves the funding as it is. */
async function editFunding(
  workspace: string,
  dataset: Dataset,
  { funding: file, fundingColumn: column, dropFunding, symbol, encoding, dateOrder }: Edit,
) {
  if ([file, column, dropFunding].filter(Boolean).length > 1) throw new UserError('funding-not-one-source');
  if (file) return { funding: await fundingOfFile(workspace, file, dataset, { symbol, encoding, dateOrder }) };
  if (column)
    return { funding: await fundingOfColumn(workspace, column, await readBars(workspace, dataset), dataset.interval) };
  return dropFunding ? { funding: undefined } : {};
}

/** Does the reading that an edit needs, and returns what then makes it. */
export async function prepareEdit(
  workspace: string,
  dataset: Dataset,
  edit: Edit,
): Promise<(latest: Dataset) => DatasetEdits> {
  const unproposed = (edit.drop ?? []).filter((when) => when !== 'all' && adjustmentsOn(when, dataset).length === 0);
  const needsBars = edit.split?.length || edit.roll?.length || edit.dividend?.length || unproposed.length;
  const bars = needsBars ? await readBars(workspace, dataset) : null;
  const added = bars ? newAdjustments(edit, bars, dataset) : [];
  const declaredReal = bars ? unproposed.map((when) => formatTime(bars.time[rowAt(bars, when, dataset)])) : [];
  const funding = await editFunding(workspace, dataset, edit);
  return (latest) => ({
    instrument: editInstrument({ ...latest, instrument: { ...latest.instrument, ...funding } }, edit),
    simulated: edit.simulated ? edit.simulated === 'yes' : latest.simulated,
    ...editJumps(latest, edit, added, declaredReal),
  });
}

export async function editDataset(workspace: string, dataset: Dataset, edit: Edit): Promise<Dataset> {
  if (edit.instruments || edit.class !== undefined || edit.remove)
    throw new UserError('not-a-basket', { name: dataset.name });
  return updateDataset(workspace, edit.dataset, await prepareEdit(workspace, dataset, edit));
}

/** Undoing an append takes back its bars, and not what the user has settled since. A replacement goes back whole. */
export function editsAfterUndo(undone: Dataset, restored: Dataset): Partial<DatasetEdits> {
  const { instrument, simulated, appended } = undone;
  // Each edit of a basket is a version of its own.
  if (!appended || undone.members) return {};
  // Among the appended bars, a jump may be at a bar that is now gone, or be another size.
  const wasThere = (time: string): boolean =>
    parseTime(time) <= parseTime(restored.last.time) &&
    (parseTime(time) < appended.from || parseTime(time) > appended.to);
  const merged = <Jump>(of: (dataset: Dataset) => Jump[], timeOf: (jump: Jump) => string): Jump[] =>
    [
      ...of(undone).filter((jump) => wasThere(timeOf(jump))),
      ...of(restored).filter((jump) => !wasThere(timeOf(jump))),
    ].sort((a, b) => byTime(timeOf(a), timeOf(b)));
  const realJumps = merged(({ realJumps = [] }) => realJumps, String);
  return {
    instrument,
    simulated,
    adjustments: merged(
      ({ adjustments }) => adjustments,
      ({ time }) => time,
    ),
    realJumps: realJumps.length > 0 ? realJumps : undefined,
  };
}
