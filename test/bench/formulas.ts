// Twenty formulas on a million bars, beside pandas and TA-Lib on the same bars. The values are compared first.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formulaValues } from '../../src/features/formula/values';
import { Random } from '../../src/market/random';
import { marketOf } from '../support/markets';
import { roughBars } from '../support/rough-bars';
import { peer, times } from './tools';

const BARS = 1_000_000;
/** TA-Lib's running sums of squares drift by up to a few millionths over so many bars. */
const TOLERANCE = 1e-4;

/** Seconds on the clock, and on the processor in all threads. */
function timed(work: () => unknown): number[] {
  const [started, before] = [performance.now(), process.cpuUsage()];
  work();
  const { user, system } = process.cpuUsage(before);
  return [(performance.now() - started) / 1000, (user + system) / 1e6];
}

export function run(folder: string) {
  const market = marketOf(roughBars(new Random(1), BARS, { move: 0.001 }));
  const { open, high, low, close, volume } = market.bars;
  const file = join(folder, 'bars');
  writeFileSync(file, Buffer.concat([open, high, low, close, volume].map(({ buffer }) => Buffer.from(buffer))));
  const theirs = peer('indicators.py', ['time', file], { environment: 'indicators' });

  const values: Float64Array[] = [];
  const first = timed(() => values.push(...formulaValues(market, theirs.formulas)));
  const expected = new Float64Array(new Uint8Array(readFileSync(`${file}.talib`)).buffer);
  for (const [index, own] of values.entries()) {
    const row = own.findIndex((value, row) => {
      const other = expected[index * BARS + row];
      return row >= 200 && !(Math.abs(value - other) <= TOLERANCE * Math.max(1, Math.abs(other)));
    });
    if (row >= 0) throw new Error(`${theirs.formulas[index]} differs from TA-Lib's at bar ${row}.`);
  }
  values.length = 0;
  const runs = [1, 2, 3].map(() => timed(() => formulaValues(market, theirs.formulas)));
  const best = [0, 1].map((kind) => Math.min(...runs.map((run) => run[kind])));

  const row = (label: string, ours: number[], kind: number) => [
    label,
    `${ours[kind].toFixed(3)} s`,
    ...[theirs.pandasSeconds[kind], theirs.talibSeconds[kind]].flatMap((other) => [
      `${other.toFixed(3)} s`,
      times(other / ours[kind]),
    ]),
  ];
  return [
    [`20 formulas, 1,000,000 bars (${theirs.versions})`, 'Holdout', 'pandas', 'Ratio', 'TA-Lib', 'Ratio'],
    row('Best of three', best, 0),
    row('The same, in processor time', best, 1),
    row("Holdout's first run, with its compile time", first, 0),
  ];
}
