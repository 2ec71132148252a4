// How often a scan finds something in noise and in planted edges, and its time beside a default training's.
// HOLDOUT_BARS may name a folder of real market files, of which each is one instrument.
import { join } from 'node:path';
import { DAY } from '../../src/contract/time';
import { EDGES, plantEdge } from '../../src/market/planting';
import { Random } from '../../src/market/random';
import { sliceMarket } from '../../src/market/ranges';
import { noise, NOISE, scanOf, SHAPES } from '../support/noise';
import { redrawn } from '../support/walks';
import { holdout, inSeconds, realMarkets, saveBars, times, whole } from './tools';

const triesFor = (bars: number) => (bars > 10_000 ? 200 : 500);

async function rateOf(name: string, tries: number, marketOf: (random: Random, index: number) => object, sound = false) {
  let found = 0;
  for (let index = 0; index < tries; index++) {
    const { findings } = await scanOf(marketOf(Random.of(index, tries, name.length), index));
    found += Number(findings.some(({ doubt }) => !sound || !doubt));
  }
  console.error(`${name}: ${found} of ${tries}`);
  return { rate: found / tries, row: [name, whole(tries), `${((100 * found) / tries).toFixed(1)}%`] };
}

async function onRealBars(folder: string, workspace: string) {
  const real = await realMarkets(folder, workspace);
  const rates = [];
  for (const [name, { interval, count }] of Object.entries(SHAPES)) {
    const among = real.filter(({ dataset }) => dataset.interval < DAY === interval < DAY && dataset.bars >= count / 2);
    if (among.length === 0) continue;
    const made = (random: Random, index: number) => {
      const { market, dataset } = among[index % among.length];
      const start = Math.floor(random.uniform() * Math.max(0, dataset.bars - count));
      return redrawn(random, sliceMarket(market, { start, end: Math.min(dataset.bars, start + count) }));
    };
    rates.push(await rateOf(`Real returns, signs redrawn: up to ${name}`, triesFor(count), made));
  }
  return rates;
}

/** An edge that shows in many inputs is the slow case, since each finding is backtested. */
async function timings(workspace: string) {
  const market = noise(new Random(1), { interval: 60e6, count: 500_000 }, { wild: true });
  market.bars.columns.clear();
  const rows = [];
  for (const [name, sharpe] of Object.entries({ noise: 0, 'a strong trend': 40 })) {
    await saveBars(workspace, name, plantEdge(market, EDGES.trend, sharpe, 1).market.bars);
    const [scan, train] = [holdout(workspace, 'scan', name), holdout(workspace, 'train', name, '--name', name)];
    const what = `500,000 bars of ${name}, ${scan.output.findings.length} findings`;
    rows.push([
      `${what}: scan against training`,
      `${inSeconds(scan.seconds)} / ${inSeconds(train.seconds)}`,
      times(scan.seconds / train.seconds),
    ]);
  }
  return rows;
}

export async function run(folder: string) {
  const falsely = [];
  for (const [kind, habits] of Object.entries(NOISE)) {
    for (const [name, shape] of Object.entries(SHAPES))
      falsely.push(await rateOf(`${kind}: ${name}`, triesFor(shape.count), (random) => noise(random, shape, habits)));
  }
  if (process.env.HOLDOUT_BARS) falsely.push(...(await onRealBars(process.env.HOLDOUT_BARS, join(folder, 'real'))));
  const [name, ...worst] = falsely.reduce((most, next) => (next.rate > most.rate ? next : most)).row;

  const planted = [];
  for (const shape of ['70,000 hourly', '6,000 daily']) {
    for (const [kind, edge] of Object.entries(EDGES)) {
      for (const sharpe of [1, 2]) {
        const made = (random: Random) =>
          plantEdge(noise(random, SHAPES[shape], { wild: true }), edge, sharpe, random.bits()).market;
        planted.push((await rateOf(`Planted ${kind}, Sharpe ${sharpe}: ${shape}`, 20, made, true)).row);
      }
    }
  }
  return [
    ['Bars', 'Scans', 'With a finding'],
    ...falsely.map(({ row }) => row),
    [`Worst noise. ${name}`, ...worst],
    ...planted,
    ...(await timings(join(folder, 'timed'))),
  ];
}
