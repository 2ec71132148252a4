// Positions to fills, trades and metrics, against vectorbt with its statistics: plain, and with stops. Times are the processor's.
import { Random } from '../../src/market/random';
import { simulateMarket } from '../../src/market/simulated';
import { runLedger } from '../../src/trading/ledger';
import { metricsOf } from '../../src/trading/metrics';
import { accountConfigOf, FREE, instrument, marketOf, quotedMarketOf } from '../support/markets';
import { bestProcessorSeconds, inMegabytes, inSeconds, ownMegabytes, peer, times, whole } from './tools';

const PLAIN = { ...FREE, 'costs.perUnit': 1.25, quantity: 1, capital: 1e7 };
/** Four usual moves and six, so that most trades end at one. The peer has the same, and no spread or funding. */
const STOPS = { stopLoss: 0.00008, takeProfit: 0.00012 };

/** Each bar has a spread of its own, and funding is paid every eight hours. */
function perpetual(bars) {
  const funding = bars.close.map((_, row) => (row % 480 === 479 ? 0.0001 : 0));
  return quotedMarketOf(
    bars,
    { spread: bars.close.map((_, row) => 0.5 + (row % 7) / 10) },
    {
      funding: { funding, gapFunding: new Float64Array(funding.length) },
      instrument: { ...instrument, funding: { id: 'rates' } },
    },
  );
}

export function run() {
  const rows = [['Account', 'Bars', 'Trades', "Peer's", 'Holdout', 'vectorbt', 'Ratio', 'Peak memory', "Peer's"]];
  for (const count of [100_000, 1_000_000]) {
    const [{ bars }, random] = [simulateMarket('noise', 1, count), new Random(2)];
    const positions = new Float32Array(count);
    for (let bar = 0; bar < count; bar += 20) positions.fill(Math.floor(3 * random.uniform()) - 1, bar, bar + 20);
    for (const [name, job, market, stops] of [
      ['Plain', 'backtest', marketOf(bars), {}],
      ['Stop, target, spread, funding', 'stops', perpetual(bars), STOPS],
      ['Trailing stop, spread, funding', 'trailing', perpetual(bars), { trailingStop: STOPS.stopLoss }],
    ]) {
      const config = accountConfigOf({ ...PLAIN, ...stops }, market);
      let trades = 0;
      const ours = bestProcessorSeconds(() => {
        // A new view of the highs, so that no run finds the ATR of the one before.
        const fresh = { ...market, bars: { ...market.bars, high: bars.high.subarray() } };
        ({ trades } = metricsOf(fresh, config, runLedger(fresh, config, positions, { start: 0, end: count })));
      });
      const theirs = peer('others.py', [job, count]);
      const memory = [ownMegabytes(), theirs.megabytes].map(inMegabytes);
      const seconds = [inSeconds(ours), inSeconds(theirs.seconds), times(theirs.seconds / ours)];
      rows.push([name, ...[count, trades, theirs.trades].map(whole), ...seconds, ...memory]);
    }
  }
  return rows;
}
