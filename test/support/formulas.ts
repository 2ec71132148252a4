import { compileFormula } from '../../src/features/formula/compile';
import { formulaValues } from '../../src/features/formula/values';
import { FeatureStream } from '../../src/features/stream';
import { sliceMarket } from '../../src/market/ranges';

/** With -0 as 0, which JSON does not tell apart. */
const plain = (values: Iterable<number>): number[] => Array.from(values, (value) => value + 0);

export const valuesOf = (market, formula: string): number[] => plain([...formulaValues(market, [formula])][0]);

/** The same, a block at a time. Each block has a new stream, which is given the last one's state as JSON. */
export function valuesInBlocks(market, formula: string, cuts: number[]): number[] {
  const ends = [...new Set([...cuts, market.bars.time.length])].filter((end) => end > 0).sort((a, b) => a - b);
  let saved: string;
  return ends.flatMap((end, index) => {
    const stream = new FeatureStream([compileFormula(formula)]);
    if (saved) stream.restore(JSON.parse(saved));
    const [values] = stream.update(sliceMarket(market, { start: ends[index - 1] ?? 0, end }));
    saved = JSON.stringify(stream.save());
    return plain(values);
  });
}
