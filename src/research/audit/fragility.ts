// Whether a record's profit outlasts a delay. A basket's members are added up row by row, since they move together.
import type { Rows } from '../../market/ranges';
import { SIGNIFICANT } from './fills';
import type { Part } from './parts';

/**
 * The profit before costs of the same positions some bars later, beside what they should keep.
 * An edge that lasts keeps as much as the positions are alike; one that a leak or a false price made keeps nothing.
 * @param room for the profit of each row, on time and late
 */
function delayedBy(parts: Part[], start: number, bars: number, room: Float64Array[]) {
  const [now, then] = room.map((profits) => profits.fill(0));
  let [both, squares] = [0, 0];
  for (const { fills, rowOf } of parts) {
    const [{ prices, rows }, { exposed: units }, { multiplier }] = [fills.path, fills.ledger, fills.config];
    for (let i = bars; i < units.length - fills.delay; i++) {
      const bar = rows.start + i - 1 + fills.delay;
      const move = fills.moveFrom(bar) * multiplier;
      const row = rowOf(rows.start + i) - start;
      both += units[i] * units[i - bars] * (prices[bar] * multiplier) ** 2;
      squares += (units[i] * prices[bar] * multiplier) ** 2;
      now[row] += units[i] * move;
      then[row] += units[i - bars] * move;
    }
  }
  const alike = both / squares || 0;
  let [late, lateSquares, lost, lostSquares] = [0, 0, 0, 0];
  for (let row = 0; row < now.length; row++) {
    late += then[row];
    lateSquares += then[row] ** 2;
    lost += alike * now[row] - then[row];
    lostSquares += (alike * now[row] - then[row]) ** 2;
  }
  return { alike, z: late / Math.sqrt(lateSquares) || 0, shortfall: lost / Math.sqrt(lostSquares) || 0 };
}

/**
 * A delay after which nothing is left but luck, though a lasting edge would have kept more or had none to keep.
 * @param isOwn it rests on no file and no extra column
 */
export function fragileAfter(parts: Part[], { start, end }: Rows, isOwn: boolean): number | undefined {
  const room = [new Float64Array(end - start), new Float64Array(end - start)];
  const first = delayedBy(parts, start, 1, room);
  if (first.z < SIGNIFICANT && (first.shortfall > 2.3 || first.alike < 0.4)) return 1;
  if (isOwn) return undefined;
  // A rule made on longer bars is early by one of those, if at all, so that delay is not one guess among many.
  const { cadence, path } = parts.map(({ fills }) => fills).reduce((a, b) => (b.rows.length > a.rows.length ? b : a));
  for (const bars of new Set([cadence, ...path.horizons])) {
    const { alike, z, shortfall } = delayedBy(parts, start, bars, room);
    // An honest edge that swings from long to short is also lost by a delay as long as its trades.
    if (alike < 0.5 && bars !== cadence) return undefined;
    if (z < SIGNIFICANT && shortfall > (bars === cadence && bars > 2 && alike > 0.3 ? 1.4 : 3.3)) return bars;
  }
}
