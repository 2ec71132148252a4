// Adds newer bars to a dataset's own.
import { UserError } from '../../contract/errors';
import { formatInterval, formatTime } from '../../contract/time';
import type { WrittenBars } from '../bars';
import { firstRowFrom } from '../ranges';
import { repairAdjustedClose } from './clean';
import { counted } from './findings';
import { type Frame, FrameBuilder, mapColumns, toBars, toFrame } from './frame';
import type { Imported } from './import-bars';
import { resample } from './resample';

const slice = (frame: Frame, start: number, end?: number): Frame =>
  mapColumns(frame, (column) => column.subarray(start, end));

function joined(...frames: Frame[]): Frame {
  const builder = new FrameBuilder();
  builder.reserve(frames.reduce((sum, { time }) => sum + time.length, 0));
  for (const frame of frames) builder.add(frame);
  return builder.build();
}

/** Pairs of rows, old and new, that share a time. */
function sharedRows(old: Frame, fresh: Frame): [number, number][] {
  const pairs: [number, number][] = [];
  for (let row = 0; fresh.time[row] <= old.time[old.time.length - 1]; row++) {
    const oldRow = firstRowFrom(old.time, fresh.time[row]);
    if (old.time[oldRow] === fresh.time[row]) pairs.push([oldRow, row]);
  }
  return pairs;
}

/** The old bars stand, but for the last, which may have been caught half made. */
export function appendBars(
  existing: WrittenBars,
  interval: number | null,
  added: Imported,
): { bars: WrittenBars; notes: string[] } {
  const [old, fresh] = [toFrame(existing), toFrame(added.bars)];
  const last = old.time.length - 1;
  const end = formatTime(old.time[last]);
  // A few bars with a weekend between them do not show their length.
  const isFew =
    fresh.time.length < 5 && interval !== null && !added.ticks && (added.interval ?? interval) % interval === 0;
  if (added.interval !== interval && !isFew) {
    throw new UserError(
      `The dataset has ${formatInterval(interval)} bars and the new files ${formatInterval(added.interval)}, so they cannot be joined. See --interval.`,
    );
  }
  if (Boolean(old.volume) !== Boolean(fresh.volume)) {
    throw new UserError(
      `The ${old.volume ? 'dataset has' : 'new files have'} volume and the ${old.volume ? 'new files' : 'dataset'} none, so they cannot be joined.`,
    );
  }
  if (fresh.time[fresh.time.length - 1] <= old.time[last])
    throw new UserError(`The files hold nothing newer than the dataset's last bar, ${end}.`);
  if (interval === null && fresh.time[0] < old.time[last]) {
    throw new UserError(`The new trades begin before the dataset's last, ${end}, so some would be counted twice.`);
  }

  const notes: string[] = [];
  const shared = interval === null ? [] : sharedRows(old, fresh);
  const settled = shared.filter(([oldRow]) => oldRow < last);
  const differing = settled.filter(([oldRow, row]) => Math.abs(fresh.close[row] / old.close[oldRow] - 1) > 1e-6);
  if (differing.length > 0.1 * settled.length) {
    const [oldRow, row] = differing[0];
    throw new UserError(
      `At ${formatTime(old.time[oldRow])} the dataset closes at ${old.close[oldRow]} and the new files at ${fresh.close[row]}; ${differing.length} of ${settled.length} shared bars differ. ` +
        'They may be another instrument or zone, or restated after a split: import the whole history again.',
    );
  }
  if (old.adjustedClose && fresh.adjustedClose) {
    // A vendor adjusts to the day of each download, so a shared bar is needed to put two downloads on one scale.
    const [oldRow, row] = shared[shared.length - 1] ?? [];
    if (row === undefined)
      throw new UserError(
        `Adjusted closes can be joined only on a shared bar. Download the new file from ${end.slice(0, 10)} or earlier.`,
      );
    const scale = fresh.adjustedClose[row] / fresh.close[row] / (old.adjustedClose[oldRow] / old.close[oldRow]);
    old.adjustedClose = old.adjustedClose.map((price) => price * scale);
    if (scale !== 1)
      notes.push(`Earlier adjusted closes were multiplied by ${scale.toPrecision(6)} to meet the new ones.`);
  } else if (old.adjustedClose ?? fresh.adjustedClose) {
    notes.push(
      `Only the ${old.adjustedClose ? 'earlier' : 'new'} bars have an adjusted close; the others are adjusted like the nearest of them.`,
    );
  }

  const from = interval === null ? 0 : firstRowFrom(fresh.time, old.time[last]);
  const sharesLast = interval !== null && fresh.time[from] === old.time[last];
  // Trades that take up where the old ones stopped make the rest of the last bar, not a new version of it.
  const continues = sharesLast && added.resampled && from === 0 && fresh.open[0] !== old.open[last];
  const parts = continues
    ? [
        slice(old, 0, last),
        resample(joined(slice(old, last), slice(fresh, 0, 1)), { interval, startOf: (time) => time }),
        slice(fresh, 1),
      ]
    : [slice(old, 0, sharesLast ? last : undefined), slice(fresh, from)];
  const frame = joined(...parts);
  repairAdjustedClose(frame);

  notes.unshift(`Appended ${counted(frame.time.length - old.time.length, 'bar')} after ${end}.`);
  if (from > 0)
    notes.push(
      `${counted(from, 'new bar')} from before then left out, of which ${differing.length} closed at another price.`,
    );
  if (sharesLast) notes.push(`The bar of ${end} was ${continues ? 'completed' : 'replaced'} from the new files.`);
  const missing = [...existing.columns.keys()].filter((name) => !added.bars.columns.has(name));
  if (missing.length > 0) notes.push(`The new files lack these columns, which are left empty: ${missing.join(', ')}.`);
  return { bars: toBars(frame), notes };
}
