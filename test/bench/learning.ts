// The default preset's test profit, as a share of that of the strategy which knows each market's rule.
import { simulateMarket } from '../../src/market/simulated';
import { runLedger } from '../../src/trading/ledger';
import { fit, marketOf, PLANTED_COSTS } from '../support/markets';
import { MARKETS, plantedMarket } from '../support/planted';

const [BARS, SEEDS] = [150_000, [11, 12, 13, 14, 15]];
const percent = (share) => `${Math.round(100 * share)}%`;

async function trained(bars, seed) {
  const [market, started] = [marketOf(bars), performance.now()];
  const { info } = (await fit(market, 'default', { ...PLANTED_COSTS, seed })).model;
  return { market, info, seconds: (performance.now() - started) / 1000 };
}

export async function run() {
  const rows = [['Market', 'By seed', 'Median', 'Worst', 'Longest run']];
  const addRow = (name, runs, format, worst) => {
    const sorted = runs.map(({ figure }) => figure).sort((a, b) => a - b);
    const longest = `${Math.max(...runs.map(({ seconds }) => seconds)).toFixed(1)} s`;
    const bySeed = runs.map(({ figure }) => format(figure)).join(' ');
    rows.push([name, bySeed, format(sorted[sorted.length >> 1]), format(sorted.at(worst)), longest]);
  };

  for (const [name, process] of Object.entries(MARKETS)) {
    const runs = [];
    for (const seed of SEEDS) {
      const { bars, best } = plantedMarket(process, seed, BARS);
      const { market, info, seconds } = await trained(bars, seed);
      const bestProfit = runLedger(market, info.accounting, best, info.ranges.test).netProfit;
      runs.push({ figure: info.metrics.test.netProfit / bestProfit, seconds });
    }
    addRow(name, runs, percent, 0);
  }

  const onNoise = [];
  for (const seed of SEEDS) {
    const { info, seconds } = await trained(simulateMarket('noise', seed, BARS).bars, seed);
    onNoise.push({ figure: info.metrics.test.exposure, seconds });
  }
  addRow('noise (time in the market)', onNoise, percent, -1);
  return rows;
}
