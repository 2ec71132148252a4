import { UserError } from '../contract/errors';
import { formatTime } from '../contract/time';

/**
 * Spreads dated targets over the bars. A target holds until the next row, and repeated times match in order.
 * A row dated between two bars is first acted on at the later one: the earlier would be a look ahead.
 */
export function alignPositions(barTimes: Float64Array, { time, position }: Record<'time' | 'position', Float64Array>) {
  time.forEach((at, row) => {
    if (row > 0 && at < time[row - 1]) {
      throw new UserError(
        `The positions are not in time order: ${formatTime(at)} follows ${formatTime(time[row - 1])}.`,
      );
    }
    if (!(Math.abs(position[row]) <= 1)) {
      throw new UserError(`The position at ${formatTime(at)} is ${position[row]}; it must be from -1 to 1.`);
    }
  });

  const positions = new Float64Array(barTimes.length);
  let [row, target, matched] = [0, 0, 0];
  barTimes.forEach((at, bar) => {
    while (row < time.length && time[row] < at) target = position[row++];
    if (time[row] === at) {
      target = position[row++];
      matched++;
    }
    positions[bar] = target;
  });
  return { positions, unmatched: time.length - matched };
}
