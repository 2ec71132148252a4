/** Of an even count, the upper of the two in the middle. A typed array is sorted in place. */
export const upperMedian = (values: Float64Array | number[]): number =>
  (Array.isArray(values) ? new Float64Array(values) : values).sort()[values.length >> 1];

/** It sorts the values in place, by insertion: an ensemble asks at every bar, and `sort` is slow to call on a few. */
export function median(values: Float32Array | number[]): number {
  for (let next = 1; next < values.length; next++) {
    const value = values[next];
    let at = next;
    for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
    values[at] = value;
  }
  return (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2;
}
