// Markets and runs held in memory, for tests that need no workspace.
import { formatTime, MINUTE } from '../../src/contract/time';
import { lowestUnderZero } from '../../src/market/below-zero';
import { readQuotes } from '../../src/market/quotes';
import { fitModel, buildModel } from '../../src/training/fit';
import { planRun } from '../../src/training/plan';
import { resolveSettings } from '../../src/simulation/resolve';

export const instrument = { zone: 'UTC', currency: 'USD', multiplier: 1, dayEnd: '00:00', daysPerYear: 365, costs: {} };
export const FREE = { 'costs.rate': 0, 'costs.slippage': 0 };
export const PLANTED_COSTS = { ...FREE, 'costs.perUnit': 3 };
/** Makes `rrl` the trader of the first release: whole passes, every input, and never flat. */
export const PLAIN_RRL = {
  learningRate: 0.02,
  starts: 8,
  batch: null,
  shrinkage: 0,
  flatBelow: 0,
  scaleRewards: false,
};

export const marketOf = (bars, more = {}) => ({
  bars,
  adjustment: null,
  rules: null,
  interval: MINUTE,
  instrument,
  ...more,
});

/** Bars from closes; each opens at the last close unless opens are given. */
export function barsOf(closes, opens = closes.map((close, bar) => closes[bar - 1] ?? close), interval = MINUTE) {
  return {
    time: Float64Array.from(closes, (_, bar) => Date.UTC(2024, 0, 1) * 1000 + bar * interval),
    open: Float64Array.from(opens),
    high: Float64Array.from(closes, (close: number, bar) => Math.max(close, opens[bar])),
    low: Float64Array.from(closes, (close: number, bar) => Math.min(close, opens[bar])),
    close: Float64Array.from(closes),
    volume: null,
    columns: new Map(),
  };
}

/** A market whose extra columns tell its spread. */
export function quotedMarketOf(bars, columns, more = {}) {
  const market = marketOf({ ...bars, columns: new Map(Object.entries(columns)) }, more);
  return { ...market, quotes: readQuotes(market.bars, datasetOf(market))?.quotes };
}

export const accountConfigOf = (given, market?) =>
  resolveSettings({ given, instrument: market?.instrument ?? instrument, dataset: market && datasetOf(market) })
    .accounting;

export function datasetOf({ bars, interval, instrument }) {
  const columns = [...bars.columns.keys()];
  return {
    name: 'test',
    hash: '0'.repeat(64),
    bars: bars.time.length,
    first: { time: formatTime(bars.time[0]) },
    last: { time: formatTime(bars.time.at(-1)) },
    interval,
    columns,
    instrument,
    simulated: true,
    adjustments: [],
    lowest: lowestUnderZero(bars),
  };
}

/** Trains as the `train` job does, and returns the model and its decisions. */
export async function fit(market, preset, settings, options = {}) {
  const dataset = datasetOf(market);
  const plan = planRun({ preset, settings }, dataset, market.bars.time, null);
  const monitor = { report() {}, signal: new AbortController().signal };
  const fitted = await fitModel(plan, market, null, { threads: plan.threads, ...monitor, ...options });
  return { ...(await buildModel(plan, dataset, market, fitted)), plan };
}
