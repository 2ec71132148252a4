// How well a study fills the cores, and the time that its statistics take.
import { availableParallelism } from 'node:os';
import { simulateMarket } from '../../src/market/simulated';
import { gatherEvidence } from '../../src/research/evidence';
import { overfittingProbability } from '../../src/research/statistics';
import { datasetOf, marketOf, PLANTED_COSTS, accountConfigOf } from '../support/markets';
import { bestSeconds, holdout, inMegabytes, inSeconds, ownMegabytes, saveBars, settings, times, whole } from './tools';

export async function run(workspace: string) {
  const rows = [['Work', 'Time', 'Against one thread', 'Peak memory']];
  await saveBars(workspace, 'trend', simulateMarket('trend', 7, 150_000).bars);
  const cores = availableParallelism();
  const [alone, together] = [1, cores].map((threads) => {
    const given = settings({ ...PLANTED_COSTS, folds: 2, seeds: 2 * cores, threads });
    return holdout(workspace, 'study', 'trend', '--name', `on-${threads}`, '--preset', 'q-learning', ...given);
  });
  const ratio = times(alone.seconds / together.seconds);
  rows.push([
    `${4 * cores} runs on ${cores} threads`,
    inSeconds(together.seconds),
    ratio,
    inMegabytes(together.megabytes),
  ]);

  const time = async (name: string, work: () => unknown) =>
    rows.push([name, inSeconds(await bestSeconds(work)), '', inMegabytes(ownMegabytes())]);
  const { forecast: days } = simulateMarket('trend', 8, 100 * 1000);
  const trials = Array.from({ length: 100 }, (_, trial) => days.subarray(1000 * trial, 1000 * (trial + 1)));
  await time('PBO of 100 trials of 1,000 days', () => overfittingProbability(trials, 12));
  for (const end of [150_000, 1_500_000]) {
    const { bars, forecast } = simulateMarket('trend', 7, end);
    const positions = Float32Array.from(forecast, Math.sign);
    const market = marketOf(bars);
    const record = { market, dataset: datasetOf(market), accounting: accountConfigOf(PLANTED_COSTS), inputs: [] };
    const gather = () => gatherEvidence({ ...record, positions, rows: { start: 0, end } });
    await time(`A verdict's evidence, ${whole(end)} bars and ${whole(gather().trades)} trades`, gather);
  }
  return rows;
}
