// The benchmark at the strategy's own risk, so that neither curve flattens the other.
import type { ChartWindow } from '../../contract/chart';
import type { BacktestResult, RangeResult } from '../../simulation/backtest';
import { periodReturns } from '../../trading/metrics';
import { sampleDeviation } from '../../trading/ratios';

const known = new WeakMap<RangeResult, number>();

/** What the benchmark's profit is multiplied by for the two to have the same daily volatility; 1 if either has none. */
function scaleOf({ market, source }: BacktestResult, range: RangeResult): number {
  const { strategy, benchmark } = range.ledgers;
  const volatility = (ledger: typeof strategy): number =>
    sampleDeviation(periodReturns(market, { ...source.accounting, compound: false }, ledger).returns) || NaN;
  const scale = known.get(range) ?? (volatility(strategy) / volatility(benchmark) || 1);
  known.set(range, scale);
  return scale;
}

export function withMatchedBenchmark(window: ChartWindow, result: BacktestResult): ChartWindow {
  const { capital } = result.source.accounting;
  const candles = window.candles.map((candle) => {
    const scale = scaleOf(result, result.ranges.find(({ range }) => candle.start < range.end) as RangeResult);
    const [close, low, high] = (['close', 'low', 'high'] as const).map(
      (part) => capital + scale * (candle.buyAndHold[part] - capital),
    );
    return { ...candle, buyAndHold: { close, low, high }, benchmarkScale: scale };
  });
  return { ...window, candles };
}
