// Which bars overlap what a model saw. Every range, warning and verdict asks here.
import { spanAfterMoves } from '../contract/clock-moves';
import type { Dataset } from '../contract/datasets';
import type { ModelInfo } from '../contract/models';
import type { Market } from '../market/bars';
import { parseTime } from '../market/clock';
import { firstRowFrom, type Rows } from '../market/ranges';

/** The dates on which a model was trained or chosen. Positions that no model is known to have made have none. */
export type Seen = ModelInfo['seen'] | undefined;

/** A span of a model's own bars, such as what it saw, on a dataset whose zone may have been corrected since. */
export const spanOn = (
  dataset: Dataset,
  model: Pick<ModelInfo, 'dataset' | 'madeOn'>,
  span: NonNullable<Seen>,
): NonNullable<Seen> =>
  dataset.hash === model.dataset.hash ? span : spanAfterMoves(span, model.madeOn ?? {}, dataset);

/** A longer bar that opens before those dates may still reach into them. */
export function seenRows(seen: NonNullable<Seen>, { bars: { time }, interval }: Market): Rows {
  return {
    start: firstRowFrom(time, parseTime(seen.from) - (interval ?? 1) + 1),
    end: firstRowFrom(time, parseTime(seen.to)),
  };
}

export function overlapsSeen(seen: Seen, market: Market, rows: Rows): boolean {
  const known = seen && seenRows(seen, market);
  return known !== undefined && Math.max(rows.start, known.start) < Math.min(rows.end, known.end);
}

/** The out-of-sample part of some rows: those after what the model saw or, if there are none, those before it. */
export function unseenRows(seen: Seen, market: Market, { start, end }: Rows): Rows | null {
  if (!seen) return { start, end };
  const known = seenRows(seen, market);
  if (known.end < end) return { start: Math.max(start, known.end), end };
  return start < known.start ? { start, end: Math.min(end, known.start) } : null;
}
