import type { FollowUp } from '../../contract/backtest-request';
import { UserError } from '../../contract/errors';
import type { inspectionOperations } from '../../contract/inspection';
import { parseTime } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { countBacktest, judgeBacktest } from '../../research/judge';
import type { BacktestResult, RangeResult } from '../../simulation/backtest';
import { hasDecisions } from '../../simulation/decisions';
import { contributionsOf } from '../../trading/contributions';
import type { Handlers } from '../handler';
import { breakdownOf } from '../views/backtest-view';
import { explainBar } from '../views/bar-explanation';
import { withMatchedBenchmark } from '../views/matched-benchmark';
import { holdingsAt } from '../views/member-explanation';
import { weightHistory } from '../views/portfolio-candles';
import { fillsOf } from '../views/trade-fills';
import { withValues } from './chart-formulas';
import { loadAllSignals, openBacktest, openSources, reopenBacktest } from './open';

/** The parts that a member's weights over time are drawn in. */
const HISTORY_POINTS = 72;

/** A member has no verdict but its portfolio's. */
const reopenWhole = (workspace: string, request: FollowUp) =>
  reopenBacktest(workspace, { ...request, member: undefined });

function rangeOf({ ranges }: BacktestResult, index: number): RangeResult {
  if (index >= ranges.length) throw new UserError('no-such-range', { ranges: ranges.length });
  return ranges[index];
}

export const handlers: Handlers<typeof inspectionOperations> = {
  async isPrepared(input, { workspace }) {
    const segments = (await openSources(workspace, input)).flatMap((source) => source.segments);
    return segments.every(({ strategy }) => hasDecisions(workspace, strategy));
  },

  async prepare(input, { workspace, report }) {
    report({ stage: 'Running the model', fraction: null });
    await loadAllSignals(workspace, await openSources(workspace, input));
    return {};
  },

  inspect: async (input, { workspace }) => (await openBacktest(workspace, input)).inspection,

  inspectMember: async (input, { workspace }) => (await reopenBacktest(workspace, input)).inspection,

  judgeBacktest: async (input, { workspace }) => judgeBacktest(workspace, (await reopenWhole(workspace, input)).result),

  async countBacktest(input, { workspace }) {
    await countBacktest(workspace, (await reopenWhole(workspace, input)).result);
    return {};
  },

  async judgeLongBacktest(input, { workspace, report }) {
    report({ stage: 'Judging', fraction: null });
    return judgeBacktest(workspace, (await reopenWhole(workspace, input)).result);
  },

  async chartWindow(
    { view, maxCandles, timeframe, formulas: wanted, benchmark, class: ofClass, ...input },
    { workspace },
  ) {
    const { chart, result, part, zone } = await reopenBacktest(workspace, input);
    const formulas = await withValues(workspace, part?.whole ?? result, wanted, part?.member);
    const window = chart.window(view, { maxCandles, zone, timeframe, formulas, class: ofClass });
    return JSON.stringify(benchmark === 'matched' ? withMatchedBenchmark(window, result) : window);
  },

  async locate({ at, timeframe, candles, ...input }, { workspace }) {
    const { chart, result, zone } = await reopenBacktest(workspace, input);
    const row = typeof at === 'number' ? at : firstRowFrom(result.market.bars.time, parseTime(at, zone));
    return chart.around(row, candles, timeframe, zone);
  },

  async listTrades({ listing, offset, count, ...input }, { workspace }) {
    const { trades } = await reopenBacktest(workspace, input);
    const { order, profit } = trades.list(listing);
    const page = Array.from(order.subarray(offset, offset + count), (index) => trades.shown(index));
    return { total: order.length, profit, trades: page };
  },

  async findTrade({ listing, number, ...input }, { workspace }) {
    const { trades } = await reopenBacktest(workspace, input);
    const place = trades.list(listing).order.indexOf(number - 1);
    return place < 0 ? null : place;
  },

  listFills: async ({ number, ...input }, { workspace }) => fillsOf(await reopenBacktest(workspace, input), number),

  async breakDown({ range, ...input }, { workspace }) {
    const { result, part, zone } = await reopenBacktest(workspace, input);
    return breakdownOf(result, rangeOf(result, range), zone, part);
  },

  async listContributions({ range, ...input }, { workspace }) {
    const { result } = await reopenWhole(workspace, input);
    const { strategy } = rangeOf(result, range).ledgers;
    const contributions = contributionsOf(result.source.dataset, result.market, strategy);
    if (!contributions) throw new UserError('not-a-portfolio');
    return { ...contributions, history: weightHistory(result, strategy, HISTORY_POINTS) };
  },

  async listHoldings({ bar, ...input }, { workspace }) {
    const view = await reopenWhole(workspace, input);
    if (!view.result.market.basket) throw new UserError('not-a-portfolio');
    if (bar < view.chart.rows.start || bar >= view.chart.rows.end) throw new UserError('no-such-bar', { bar });
    return holdingsAt(view, bar);
  },

  explainBar: async ({ bar, ...input }, { workspace }) => explainBar(await reopenBacktest(workspace, input), bar),
};
