// An edit of a dataset, which leaves its bars as they are. Its splits, rolls and dividends are settled here.
import type { Adjustment, Dataset } from '../../contract/datasets';
import { readNumber } from '../../contract/entries/numbers';
import { readDate } from '../../contract/entries/times';
import { UserError } from '../../contract/errors';
import { message, type Text } from '../../contract/messages';
import { DAY, formatTime } from '../../contract/time';
import { isDaily, tradingDate } from '../../contract/trading-dates';
import { adjust, isAdjustedByVendor, isInAdjustedClose, jumpAt } from '../../market/adjust';
import type { Bars, WrittenBars } from '../../market/bars';
import { parseTime, wallClock } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { readBars } from '../../workspace/bar-files';
import { type DatasetEdits, updateDataset } from '../../workspace/datasets';
import type { Store } from '../../workspace/store';
import { type Action, dividendsIn } from '../5-check/listed-actions';
import { inOrder } from '../6-append/carry-adjustments';
import { fundingOfColumn, fundingOfFile } from '../funding/attach';
import { type Edit, editInstrument } from './edit-instrument';
import { howShown } from './shown-jumps';

/** With the date of each jump as ISO 8601 writes it, however it was typed. */
export function withIsoDates(edit: Edit): Edit {
  const dated = (['confirm', 'drop', 'split', 'roll', 'dividend'] as const).map((key) => [
    key,
    edit[key]?.map((text) => text.replace(/^[^=]+/, readDate)),
  ]);
  return { ...edit, ...Object.fromEntries(dated) };
}

/** The new price level over the old, from a split's 4:1, a roll's 1.012 or +1.2%, or a dividend's amount. NaN if it is none. */
function ratioOf(kind: Adjustment['kind'], size: string, lastClose: number): number {
  if (kind === 'dividend') return 1 - (readNumber(size) ?? NaN) / lastClose;
  if (kind === 'roll') return (readNumber(size, { fraction: true }) ?? NaN) + Number(/%|bp/i.test(size));
  const shares = size.split(/[:/]|[ -]*for[ -]*/i).map((count) => readNumber(count) ?? NaN);
  return shares.length === 2 ? shares[1] / shares[0] : NaN;
}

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

interface Questioning {
  force: boolean;
  /** It is given a message for each jump that is added though the prices do not show it. */
  doubts: Text[];
}

function actionsOf(
  kind: Adjustment['kind'],
  text: string,
  bars: WrittenBars,
  dataset: Dataset,
  { force, doubts }: Questioning,
): Action[] {
  const twice = new UserError('adjusted-already', { name: dataset.name, kind });
  const amounts = kind === 'dividend' && bars.columns.get(text);
  if (amounts && isAdjustedByVendor(bars)) throw twice;
  if (amounts) return dividendsIn(bars, amounts);

  const [when, given] = text.split('=');
  if (kind === 'dividend' && !given) throw new UserError('bad-adjustment', { text, kind });
  const { bars: prices } = adjust(bars, []);
  const row = rowAt(prices, when, dataset, kind === 'dividend');
  const jump = jumpAt(prices, row);
  const ratio = kind === 'roll' && !given ? jump : ratioOf(kind, given ?? '', bars.close[row - 1]);
  if (!(ratio > 0 && ratio < (kind === 'dividend' ? 1 : Infinity)))
    throw new UserError('bad-adjustment', { text, kind });
  const asWritten = kind === 'roll' && !given ? jumpAt(bars, row) : ratio;
  if (isInAdjustedClose(bars, row, { kind, ratio: asWritten })) throw twice;
  const step = { time: bars.time[row], from: bars.close[row - 1], to: bars.open[row], kind };
  // Adjusting for a jump that is not there would make one.
  if (Math.abs(Math.log(jump / ratio)) > Math.abs(Math.log(jump)) + 0.1) throw new UserError('no-such-jump', step);
  // A dividend is often smaller than the night's move.
  const shown = kind === 'dividend' ? 'shown' : howShown(prices, row, ratio);
  if (shown === 'contradicted' && !force) throw new UserError('jump-contradicted', { ...step, left: jump / ratio - 1 });
  if (shown === 'unseen') doubts.push(message('jump-unseen', step));
  return [{ row, kind, ratio }];
}

function newAdjustments(edit: Edit, bars: WrittenBars, dataset: Dataset, doubts: Text[]): Adjustment[] {
  const missed = isAdjustedByVendor(bars) && { missedByVendor: true };
  return (['split', 'roll', 'dividend'] as const)
    .flatMap((kind) =>
      (edit[kind] ?? []).flatMap((text) => actionsOf(kind, text, bars, dataset, { force: edit.force, doubts })),
    )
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
  workspace: Store,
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
  workspace: Store,
  dataset: Dataset,
  edit: Edit,
  doubts: Text[],
): Promise<(latest: Dataset) => DatasetEdits> {
  const unproposed = (edit.drop ?? []).filter((when) => when !== 'all' && adjustmentsOn(when, dataset).length === 0);
  const needsBars = edit.split?.length || edit.roll?.length || edit.dividend?.length || unproposed.length;
  const bars = needsBars ? await readBars(workspace, dataset) : null;
  const added = bars ? newAdjustments(edit, bars, dataset, doubts) : [];
  const declaredReal = bars ? unproposed.map((when) => formatTime(bars.time[rowAt(bars, when, dataset)])) : [];
  const funding = await editFunding(workspace, dataset, edit);
  return (latest) => ({
    instrument: editInstrument({ ...latest, instrument: { ...latest.instrument, ...funding } }, edit),
    simulated: edit.simulated ? edit.simulated === 'yes' : latest.simulated,
    ...editJumps(latest, edit, added, declaredReal),
  });
}

export async function editDataset(workspace: Store, dataset: Dataset, edit: Edit, doubts: Text[]): Promise<Dataset> {
  if (edit.instruments || edit.class !== undefined || edit.remove)
    throw new UserError('not-a-basket', { name: dataset.name });
  return updateDataset(workspace, edit.dataset, await prepareEdit(workspace, dataset, edit, doubts));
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
