// How much of an edge of a real size each agent keeps: its Sharpe ratio on the test range, with the luck taken out, as a
// fraction of the best strategy's. HOLDOUT_BARS may name a folder of real market files, whose bars are then redrawn in place of ours.
import { join } from 'node:path';
import { DAY, HOUR } from '../../src/contract/time';
import { EDGES, plantEdge } from '../../src/market/planting';
import { sliceMarket } from '../../src/market/ranges';
import {
  bestSharpe,
  BY_THE_CLOCK,
  FAINT_COSTS,
  LINEAR,
  meanPosition,
  NON_LINEAR,
  ODD,
  sharpeWithoutLuck,
  turbulentBars,
  UNSEEN,
} from '../support/faint';
import { fit, instrument } from '../support/markets';
import { inSeconds, realMarkets } from './tools';

const YEARS = 8;
const PRESETS = ['default', 'ridge'];
const INTERVALS = [
  { name: 'hourly', interval: HOUR, seeds: 1, noise: 8, more: BY_THE_CLOCK },
  { name: 'daily', interval: DAY, seeds: 3, noise: 40, more: {} },
];
const percent = (fraction) => `${Math.round(100 * fraction)}%`;

/** Gives the bars for a run. Real ones are taken in turn, from those that are nearly long enough. */
async function sourcesOf(workspace: string) {
  if (!process.env.HOLDOUT_BARS) return (interval, run) => turbulentBars(run, interval, YEARS);
  const real = (await realMarkets(process.env.HOLDOUT_BARS, workspace)).flatMap(({ market }) => {
    const { time, volume } = market.bars;
    const start = time.findIndex((at) => at > time.at(-1) - YEARS * 365 * DAY);
    const bars = { ...sliceMarket(market, { start, end: time.length }).bars, columns: new Map() };
    const { daysPerYear } = market.instrument;
    const plain = {
      bars,
      adjustment: null,
      rules: null,
      interval: market.interval,
      instrument: { ...instrument, daysPerYear },
    };
    return volume && time.at(-1) - time[start] > 0.9 * YEARS * 365 * DAY ? [plain] : [];
  });
  return (interval, run) => {
    const among = real.filter((market) => market.interval === interval);
    return among[run % among.length];
  };
}

async function trained(market, preset) {
  const started = performance.now();
  const { model, decisions } = await fit(market, preset, FAINT_COSTS);
  return {
    positions: decisions.positions,
    test: model.info.ranges.test,
    seconds: (performance.now() - started) / 1000,
  };
}

export async function run(folder: string) {
  const sourceOf = await sourcesOf(join(folder, 'workspace'));
  const rows = [['Bars', 'Sharpe', 'Edges', 'Runs', ...PRESETS.flatMap((preset) => [preset, 'Worst']), 'Longest run']];
  let count = 0;
  /** @param summarise gives a typical figure and the worst, from all of them in order */
  async function addRow(labels, markets, measure, summarise) {
    const [figures, times] = [PRESETS.map(() => []), []];
    for (const make of markets) {
      const planted = make();
      for (const [index, preset] of PRESETS.entries()) {
        const run = await trained(planted.market, preset);
        figures[index].push(measure(planted, run));
        times.push(run.seconds);
      }
    }
    const summaries = figures.flatMap((own) => summarise(own.toSorted((a, b) => a - b)).map(percent));
    rows.push([...labels, `${markets.length}`, ...summaries, inSeconds(Math.max(...times))]);
    console.error(rows.at(-1).join('  '));
  }
  const kept = (planted, { positions, test }) =>
    sharpeWithoutLuck(planted, positions, test) / bestSharpe(planted, test);
  const medianAndLeast = (sorted) => [(sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2, sorted[0]];
  const meanAndMost = (sorted) => [sorted.reduce((sum, value) => sum + value) / sorted.length, sorted.at(-1)];

  for (const { name, interval, seeds, noise, more } of INTERVALS) {
    if (!sourceOf(interval, 0)) continue;
    const planting = (edge, sharpe) => () => plantEdge(sourceOf(interval, ++count), edge, sharpe, 1000 + count);
    const families = { linear: LINEAR, 'non-linear': { ...NON_LINEAR, ...more }, odd: ODD, unseen: UNSEEN };
    for (const sharpe of [1, 2, 4]) {
      for (const [family, edges] of Object.entries(families)) {
        const markets = Object.values(edges).flatMap((edge) => Array(seeds).fill(planting(edge, sharpe)));
        await addRow([name, `${sharpe}`, family], markets, kept, medianAndLeast);
      }
    }
    const held = (_planted, { positions, test }) => meanPosition(positions, test);
    await addRow([name, '0', 'none: mean position'], Array(noise).fill(planting(EDGES.trend, 0)), held, meanAndMost);
  }
  return rows;
}
