import { UserError } from '../contract/errors';
import type { Market } from '../market/bars';
import { reachesZero } from '../market/below-zero';
import { sliceMarket } from '../market/ranges';
import type { Indicator } from './indicator';

/** What each indicator remembers, by its key. JSON writes NaN as null. */
export type FeatureState = Record<string, (number | null)[]>;

const BLOCK = 4096;

interface Part {
  indicator: Indicator;
  /** How many indicators and features read it. */
  readers: number;
}
type Node = Part & { state: Float64Array };

/** The features and all that they are built from, each once. */
function partsOf(features: Indicator[]): Map<string, Part> {
  const parts = new Map<string, Part>();
  const add = (indicator: Indicator): void => {
    const part = parts.get(indicator.key) ?? { indicator, readers: 0 };
    parts.set(indicator.key, part);
    if (++part.readers === 1) indicator.inputs.forEach(add);
  };
  features.forEach(add);
  return parts;
}

/** Indicators with their state, fed bars in time order. Any cutting of the bars into blocks gives the same values. */
export class FeatureStream {
  readonly readsReturns: boolean;
  private readonly nodes = new Map<string, Node>();

  /** @param memory holds its state, where that is part of another indicator's */
  constructor(
    private readonly features: Indicator[],
    memory: Float64Array = new Float64Array(FeatureStream.memoryOf(features)),
  ) {
    let used = 0;
    for (const [key, { indicator, readers }] of partsOf(features)) {
      this.nodes.set(key, { indicator, readers, state: memory.subarray(used, (used += indicator.memory)) });
    }
    this.readsReturns = [...this.nodes.values()].some(({ indicator }) => indicator.isReturn);
  }

  /** How many numbers these indicators remember together. */
  static memoryOf(features: Indicator[]): number {
    return [...partsOf(features).values()].reduce((total, { indicator }) => total + indicator.memory, 0);
  }

  /**
   * Each feature's values for the next bars. They come one at a time, so that a long block needs little memory.
   * Take them all before the next call, and change none.
   */
  *update(
    block: Market,
    roomFor: (key: string) => Float64Array = () => new Float64Array(block.bars.time.length),
  ): Generator<Float64Array> {
    if (this.readsReturns && reachesZero(block.bars))
      throw new UserError('needs-prices-above-zero', { what: 'features' });
    // Values are kept until their last reader has had them.
    const kept = new Map<string, { values: Float64Array; readers: number }>();
    const valuesOf = ({ key }: Indicator): Float64Array => {
      const { indicator, state, readers } = this.nodes.get(key) as Node;
      const made = kept.get(key) ?? {
        values: indicator.update(indicator.inputs.map(valuesOf), state, block, () => roomFor(key)),
        readers,
      };
      if (--made.readers > 0) kept.set(key, made);
      else kept.delete(key);
      return made.values;
    };
    for (const feature of this.features) yield valuesOf(feature);
  }

  /** Every feature's values for many bars. They are taken in blocks that fit the cache, and reuse their memory. */
  updateAll(market: Market): Float64Array[] {
    const { length } = market.bars.time;
    const columns = this.features.map(() => new Float64Array(length));
    const columnOf = new Map(this.features.map(({ key }, index) => [key, columns[index]]));
    const scratch = new Map<string, Float64Array>();
    for (let start = 0; start < length; start += BLOCK) {
      const end = Math.min(length, start + BLOCK);
      const roomFor = (key: string): Float64Array => {
        const column = columnOf.get(key);
        if (column) return column.subarray(start, end);
        if (!scratch.has(key)) scratch.set(key, new Float64Array(end - start));
        return (scratch.get(key) as Float64Array).subarray(0, end - start);
      };
      let index = 0;
      for (const values of this.update(sliceMarket(market, { start, end }), roomFor)) {
        const column = columns[index++];
        if (values.buffer !== column.buffer) column.set(values, start);
      }
    }
    return columns;
  }

  /** A stream with the same state, and without the features that remember nothing. It passes over bars faster. */
  onlyState(): FeatureStream {
    return new FeatureStream(
      [...this.nodes.values()].flatMap(({ indicator }) => (indicator.memory > 0 ? [indicator] : [])),
    );
  }

  save(): FeatureState {
    const remembering = [...this.nodes].filter(([, { state }]) => state.length > 0);
    return Object.fromEntries(remembering.map(([key, { state }]) => [key, [...state]]));
  }

  restore(saved: FeatureState): void {
    for (const [key, { state }] of this.nodes) state.forEach((_, i) => (state[i] = saved[key][i] ?? NaN));
  }
}
