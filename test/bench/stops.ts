// Stops against vectorbt's on real bars, trade by trade. A difference that no documented rule explains is a failure.
// HOLDOUT_BARS may name a folder of real market files, of which each is one instrument. Otherwise it takes the app's sample.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeStops } from '../../src/presentation/stops';
import { runLedger } from '../../src/trading/ledger';
import { WICKLESS_BARS, withRanges } from '../../src/trading/true-range';
import { accountConfigOf, marketOf } from '../support/markets';
import { peer, realMarkets, whole } from './tools';

const STOPS = [
  { stopLoss: 0.01 },
  { takeProfit: 0.015 },
  { stopLoss: 0.01, takeProfit: 0.02 },
  { stopLoss: '2atr', takeProfit: '3atr' },
  { trailingStop: 0.02 },
];
const [rate, slippage] = [0.0005, 0.0002];
const CAUSES = ['Opened past target', 'Target only touched', 'No wicks'] as const;

const isClose = (a: number, b: number, scale = a): boolean => Math.abs(a - b) <= 1e-9 * Math.abs(scale);

/** The rule of ours that vectorbt lacks, if one bears on the first bar in which either closed this trade. */
function causeOf(market, trade, theirBar: number): (typeof CAUSES)[number] | undefined {
  const { side, exitBar, target } = trade;
  const { open, high, low } = market.bars;
  const [row, best] = [Math.min(exitBar, theirBar), side > 0 ? high : low];
  if (market.ranges.wickless?.[row] >= WICKLESS_BARS) return 'No wicks';
  if (target === null) return undefined;
  if (side * open[row] > side * target) return 'Opened past target';
  return isClose(best[row], target) ? 'Target only touched' : undefined;
}

export async function run(folder: string) {
  const real = await realMarkets(process.env.HOLDOUT_BARS ?? 'dist/samples', join(folder, 'workspace'));
  const counts = STOPS.map(() => new Map<string, number>());
  for (const {
    dataset,
    market: { bars, interval },
  } of real.filter(({ dataset }) => dataset.lowest === undefined)) {
    const market = withRanges(marketOf(bars, { interval }), STOPS[0]);
    // A flat bar parts the trades, so that a difference in one does not pass to the next.
    const side = Array.from(bars.close, (price, row) => {
      const first = row - (row % 20);
      return first === 0 || row % 20 === 19 ? 0 : bars.close[first] > bars.close[first - 20] ? 1 : -1;
    });
    const prices = Object.fromEntries(['open', 'high', 'low', 'close'].map((name) => [name, [...bars[name]]]));
    const file = join(folder, 'bars.json');
    writeFileSync(file, JSON.stringify({ ...prices, side, rate, slippage, stops: STOPS }));
    const theirs = peer('stops.py', [file]).trades;

    STOPS.forEach((stops, index) => {
      const given = { fill: 'close', quantity: 1, capital: 1e12, 'costs.rate': rate, 'costs.slippage': slippage };
      const { trades } = runLedger(market, accountConfigOf({ ...given, ...stops }), side, {
        start: 0,
        end: side.length,
      });
      if (trades.length !== theirs[index].length) throw new Error(`${dataset.source}: the counts of trades differ`);
      trades.forEach((trade, place) => {
        const [entryBar, exitBar, exitPrice, profit] = theirs[index][place];
        const agrees =
          entryBar === trade.entryBar &&
          exitBar === trade.exitBar &&
          isClose(exitPrice, trade.exitPrice) &&
          isClose(profit, trade.profit, exitPrice);
        const outcome = agrees ? 'Equal' : causeOf(market, trade, exitBar);
        if (!outcome) throw new Error(`${dataset.source}: ${JSON.stringify([stops, trade, theirs[index][place]])}`);
        const wasStopped = trade.exitReason !== 'signal' && !trade.open;
        for (const key of ['Trades', outcome, ...(wasStopped ? ['By a level'] : [])])
          counts[index].set(key, (counts[index].get(key) ?? 0) + 1);
      });
    });
  }
  const columns = ['Trades', 'By a level', 'Equal', ...CAUSES];
  const rows = STOPS.map((stops, index) => [
    describeStops(stops).join(', '),
    ...columns.map((column) => whole(counts[index].get(column) ?? 0)),
  ]);
  return [['Stops', ...columns], ...rows];
}
