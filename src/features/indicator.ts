// What an indicator is, and the ones that others are built from.
import type { Market } from '../market/bars';

/**
 * A value for each bar, from that bar and earlier ones alone. NaN reads as the training mean.
 * It is only a definition: a `FeatureStream` holds its state.
 */
export interface Indicator {
  /** Its formula, such as `rma(volume, 16)`. Those with one key are worked out once. */
  key: string;
  inputs: Indicator[];
  /** The dataset's extra columns that it reads, through its inputs too. */
  columns: string[];
  /** It divides one price by another, so it has no meaning where prices reach zero. */
  isReturn?: boolean;
  /** Set on the rank or the mean of `inner` across a basket's members, which it reads from `column`. */
  across?: { name: 'rank' | 'mean'; inner: Indicator; column: string };
  /** How many numbers it remembers from bar to bar. They start at 0. */
  memory: number;
  /**
   * Gives its values for the next bars, from its inputs' values there. A single step is a block of one bar.
   * @param room gives an array for them, which may hold old values. Using it spares a long pass much fresh memory
   */
  update(inputs: Float64Array[], state: Float64Array, block: Market, room: () => Float64Array): Float64Array;
}

/** @param args its inputs, and any numbers that its values depend on */
export function indicator(
  name: string,
  args: (Indicator | number)[],
  memory: number,
  update: Indicator['update'],
): Indicator {
  const inputs = args.filter((arg) => typeof arg !== 'number');
  const written = args.map((arg) => (typeof arg === 'number' ? arg : arg.key));
  const key = args.length > 0 ? `${name}(${written.join(', ')})` : name;
  return { key, inputs, columns: [...new Set(inputs.flatMap(({ columns }) => columns))], memory, update };
}

/** A function of up to three indicators' values at the same bar. */
export function combine(
  name: string,
  inputs: [Indicator, Indicator?, Indicator?] & Indicator[],
  rule: (...values: number[]) => number,
): Indicator {
  return indicator(name, inputs, 0, ([a, b = a, c = a], _state, _block, room) => {
    const values = room();
    // Passing only as many as the rule takes saves boxing the others.
    if (inputs.length === 1) for (let i = 0; i < a.length; i++) values[i] = rule(a[i]);
    else if (inputs.length === 2) for (let i = 0; i < a.length; i++) values[i] = rule(a[i], b[i]);
    else for (let i = 0; i < a.length; i++) values[i] = rule(a[i], b[i], c[i]);
    return values;
  });
}

export const asReturn = (ratio: Indicator): Indicator => ({ ...ratio, isReturn: true });

/** Something that the bars hold. */
export const field = (name: string, read: (block: Market, room: () => Float64Array) => Float64Array): Indicator =>
  indicator(name, [], 0, (_inputs, _state, block, room) => read(block, room));

export const [open, high, low, close] = (['open', 'high', 'low', 'close'] as const).map((price) =>
  field(price, ({ bars }) => bars[price]),
);

export const volume = field('volume', ({ bars }) => bars.volume ?? new Float64Array(bars.time.length));

export const column = (name: string): Indicator => ({
  ...field(`column(${JSON.stringify(name)})`, ({ bars }) => bars.columns.get(name) as Float64Array),
  columns: [name],
});

/** The value at the bar before. At the first bar it is that bar's own. */
export const previous = (input: Indicator): Indicator =>
  indicator('previous', [input], 2, ([values], state) => {
    const [hasStarted, last] = state;
    const shifted = new Float64Array(values.length);
    shifted[0] = hasStarted ? last : values[0];
    shifted.set(values.subarray(0, -1), 1);
    state.set([1, values[values.length - 1]]);
    return shifted;
  });

/** Wilder's moving average: the mean so far until `span` bars have passed, and then each bar weighs 1 / span. */
export function rma(input: Indicator, span: number | Indicator): Indicator {
  return indicator('rma', [input, span], 2, ([values, spans], state) => {
    const averages = new Float64Array(values.length);
    let [count, mean] = state;
    for (let i = 0; i < values.length; i++) {
      mean += (values[i] - mean) * (1 / Math.min(typeof span === 'number' ? span : spans[i], ++count));
      averages[i] = mean;
    }
    state.set([count, mean]);
    return averages;
  });
}
