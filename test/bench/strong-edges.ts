// A preset's test profit, as a share of that of the strategy which knows each market's rule.
// HOLDOUT_PRESET may name one in place of the default.
import { simulateMarket } from '../../src/market/simulated';
import { runLedger } from '../../src/trading/ledger';
import { fit, marketOf, PLANTED_COSTS } from '../support/markets';
import { expectedProfit, MARKETS, plantedMarket } from '../support/planted';
import { inSeconds } from './tools';

const [BARS, SEEDS] = [150_000, [11, 12, 13]];
const PRESET = process.env.HOLDOUT_PRESET ?? 'default';
const percent = (share) => `${Math.round(100 * share)}%`;
const sorted = (figures) => figures.toSorted((a, b) => a - b);
const medianAndLeast = (figures) => [SEEDS.length >> 1, 0].map((place) => percent(sorted(figures)[place]));

async function trained(bars, seed) {
  const [market, started] = [marketOf(bars), performance.now()];
  const { model, decisions } = await fit(market, PRESET, { ...PLANTED_COSTS, seed });
  return { market, ...model, ...decisions, seconds: (performance.now() - started) / 1000 };
}

export async function run() {
  const rows = [['Market', 'By seed', 'Median', 'Worst', 'Median without luck', 'Worst', 'Longest run']];
  for (const [name, process] of Object.entries(MARKETS)) {
    const [shares, withoutLuck, times] = [[], [], []];
    for (const seed of SEEDS) {
      const { bars, best, forecast } = plantedMarket(process, seed, BARS);
      const { market, info, positions, seconds } = await trained(bars, seed);
      const { test } = info.ranges;
      shares.push(info.metrics.test.netProfit / runLedger(market, info.accounting, best, test).netProfit);
      withoutLuck.push(expectedProfit(positions, forecast, test) / expectedProfit(best, forecast, test));
      times.push(seconds);
    }
    const summary = [shares, withoutLuck].flatMap(medianAndLeast);
    rows.push([name, shares.map(percent).join(' '), ...summary, inSeconds(Math.max(...times))]);
  }

  const exposures = [];
  for (const seed of SEEDS) {
    const { info } = await trained(simulateMarket('noise', seed, BARS).bars, seed);
    exposures.push(percent(info.metrics.test.exposure));
  }
  return [...rows, ['noise (time in the market)', exposures.join(' '), '', '', '', '', '']];
}
