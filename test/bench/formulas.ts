// Twenty formulas on a million bars, beside pandas and TA-Lib on the same bars. The values are compared first.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formulaValues } from '../../src/features/formula/values';
import { Random } from '../../src/market/random';
import { marketOf } from '../support/markets';
import { roughBars } from '../support/rough-bars';
import { bestSeconds, peer, secondsOf, times } from './tools';

const BARS = 1_000_000;
/** TA-Lib's running sums of squares drift by up to a few millionths over so many bars. */
const TOLERANCE = 1e-4;

export async function run(folder: string) {
  const market = marketOf(roughBars(new Random(1), BARS, { move: 0.001 }));
  const { open, high, low, close, volume } = market.bars;
  const file = join(folder, 'bars');
  writeFileSync(file, Buffer.concat([open, high, low, close, volume].map(({ buffer }) => Buffer.from(buffer))));
  const theirs = peer('indicators.py', ['time', file], { environment: 'indicators' });

  const values: Float64Array[] = [];
  const first = await secondsOf(() => values.push(...formulaValues(market, theirs.formulas)));
  const expected = new Float64Array(new Uint8Array(readFileSync(`${file}.talib`)).buffer);
  for (const [index, own] of values.entries()) {
    const row = own.findIndex((value, row) => {
      const other = expected[index * BARS + row];
      return row >= 200 && !(Math.abs(value - other) <= TOLERANCE * Math.max(1, Math.abs(other)));
    });
    if (row >= 0) throw new Error(`${theirs.formulas[index]} differs from TA-Lib's at bar ${row}.`);
  }
  values.length = 0;
  const ours = await bestSeconds(() => [...formulaValues(market, theirs.formulas)]);

  const against = (seconds: number) =>
    [theirs.pandasSeconds, theirs.talibSeconds].flatMap((other) => [`${other.toFixed(3)} s`, times(other / seconds)]);
  return [
    [`20 formulas, 1,000,000 bars (${theirs.versions})`, 'Holdout', 'pandas', 'Ratio', 'TA-Lib', 'Ratio'],
    ['Best of three', `${ours.toFixed(3)} s`, ...against(ours)],
    ["Holdout's first run, with its compile time", `${first.toFixed(3)} s`, ...against(first)],
  ];
}
