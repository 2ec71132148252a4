import { UserError } from '../../contract/errors';
import type { inspectionOperations } from '../../contract/inspection';
import { parseTime } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import { judgeBacktest } from '../../research/judge';
import { hasDecisions } from '../../simulation/decisions';
import type { Handlers } from '../handler';
import { breakdownOf } from '../views/backtest-view';
import { explainBar } from '../views/bar-explanation';
import { withValues } from './chart-formulas';
import { loadAllSignals, openBacktest, openSources, reopenBacktest } from './open';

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

  judgeBacktest: async (input, { workspace }) =>
    judgeBacktest(workspace, (await reopenBacktest(workspace, input)).result),

  async judgeLongBacktest(input, { workspace, report }) {
    report({ stage: 'Judging', fraction: null });
    return judgeBacktest(workspace, (await reopenBacktest(workspace, input)).result);
  },

  async chartWindow({ view, maxCandles, timeframe, formulas: wanted, ...input }, { workspace }) {
    const { chart, result, zone } = await reopenBacktest(workspace, input);
    const formulas = await withValues(workspace, result, wanted);
    return JSON.stringify(chart.window(view, { maxCandles, zone, timeframe, formulas }));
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

  async breakDown({ range, ...input }, { workspace }) {
    const { result, zone } = await reopenBacktest(workspace, input);
    if (range >= result.ranges.length) throw new UserError('no-such-range', { ranges: result.ranges.length });
    return breakdownOf(result, result.ranges[range], zone);
  },

  explainBar: async ({ bar, ...input }, { workspace }) => explainBar(await reopenBacktest(workspace, input), bar),
};
