// The range that each of a model's inputs had on the bars that it learned from.
import type { Decision, FeatureWatcher } from '../session/session';

/** Some input sets a new record every few hundred bars by chance. So the range is widened by this part of itself on each side. */
const MARGIN = 0.1;

/** The lowest and highest of each; null for one that had no value. */
export type InputRanges = ([low: number, high: number] | null)[];

/** Widens `ranges` by the features of the bars between two times. */
export function watchRanges(ranges: InputRanges, from: number, to: number): FeatureWatcher {
  return (time, features) =>
    features.forEach((values, input) => {
      let [low, high] = ranges[input] ?? [Infinity, -Infinity];
      for (let row = 0; row < values.length; row++) {
        const value = values[row];
        if (time[row] < from || time[row] >= to || !Number.isFinite(value)) continue;
        if (value < low) low = value;
        if (value > high) high = value;
      }
      ranges[input] = low <= high ? [low, high] : null;
    });
}

/** The numbers of the inputs that lie outside, in any instrument. One that never varied is not read by the model. */
export function unusualInputs(ranges: InputRanges, { instruments }: Decision): number[] {
  return ranges.flatMap((range, input) => {
    if (!range || range[0] === range[1]) return [];
    const [low, high] = range;
    const margin = MARGIN * (high - low);
    return instruments.some(({ inputs }) => inputs[input] < low - margin || inputs[input] > high + margin)
      ? [input]
      : [];
  });
}
