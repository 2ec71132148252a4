import { type backtestExportOperations, requestOf } from '../../contract/backtest-exports';
import { symbolsOf } from '../../contract/datasets';
import { Cancelled, UserError } from '../../contract/errors';
import { markedRanges } from '../../contract/inspection';
import type { Input } from '../../contract/operations';
import type { Judgement } from '../../contract/verdict';
import { basketSignalsTable, csvOf, equityTable, signalsTable, tradesTable } from '../../export/csv';
import { backtestReport } from '../../presentation/html/backtest';
import { inWords } from '../../presentation/messages';
import { judgeBacktest } from '../../research/judge';
import { weightWarnings } from '../../simulation/signals';
import { contributionsOf } from '../../trading/contributions';
import { weightsOf } from '../../trading/weights';
import { refuseExistingFile, writeAtomically } from '../../workspace/files';
import type { Context, Handlers } from '../handler';
import { type BacktestView, breakdownOf } from '../views/backtest-view';
import { openBacktest, reopenBacktest } from './open';
import { releaseSignals } from './sources';

const REPORT_CANDLES = 800;
const EXTREME_TRADES = 10;

type Wanted = Pick<Input<'exportBacktest'>, 'what' | 'file' | 'range' | 'clock'>;

/** A backtest with its verdicts, its suspect figures marked, and the index of the range to report on. */
type Judged = BacktestView & { verdicts: (Judgement | null)[]; range: number };

function reportOf(
  { result, inspection, chart, trades, verdicts, range }: Judged,
  zone: string,
  { frontEnd }: Context,
): string {
  const { order } = trades.list({ range, sortBy: 'profit', descending: true });
  const extremes = order.filter((_, place) => place < EXTREME_TRADES || place >= order.length - EXTREME_TRADES);
  return backtestReport({
    ...inWords({ inspection, verdicts }, frontEnd),
    zone,
    range,
    window: chart.window(chart.rows, { maxCandles: REPORT_CANDLES, zone }),
    contributions: contributionsOf(result.source.dataset, result.market, result.ranges[range].ledgers.strategy),
    breakdown: breakdownOf(result, result.ranges[range], zone),
    trades: Array.from(extremes, (index) => trades.shown(index)),
  });
}

async function contentOf({ what, clock }: Wanted, judged: Judged, context: Context) {
  const { result, inspection, chart, trades } = judged;
  const { market, basis } = result;
  const symbols = symbolsOf(result.source.dataset);
  // A row travels without its verdict, so its range says if it is suspect.
  const labels = inspection.ranges.map(({ label, metrics }) => (metrics.suspect ? `${label} (suspect)` : label));
  switch (what) {
    case 'report':
      return reportOf(judged, inspection.fixedZone ?? clock, context);
    case 'trades':
      return csvOf(
        tradesTable(
          labels,
          trades.all.length,
          (index) => trades.shown(index),
          market.basket && ((index) => symbols[trades.all[index].member ?? 0]),
        ),
        context,
      );
    case 'equity': {
      const ranges = result.ranges.map(({ ledgers }, index) => ({ label: labels[index], ...ledgers }));
      const comparedNames = result.compared.map(({ title }) => title);
      const { capital, multiplier } = basis.accounting;
      return csvOf(equityTable({ market, symbols, capital, multiplier, ranges, comparedNames }), context);
    }
    case 'signals': {
      const { positions, stops } = await releaseSignals(context.workspace, result);
      const weights = weightsOf(market, basis.accounting, positions);
      if (market.basket && weights)
        return csvOf(basketSignalsTable(market, symbols, chart.rows, positions, weights), context);
      return csvOf(
        signalsTable(market.bars.time, chart.rows, positions, result.series.outputs, weights, stops),
        context,
      );
    }
  }
}

async function write(view: BacktestView, wanted: Wanted, context: Context) {
  const { what, file } = wanted;
  const names = view.inspection.ranges.map(({ name }) => name);
  const range =
    wanted.range === undefined ? view.inspection.resultIndex : names.findIndex((name) => name === wanted.range);
  if (range < 0) throw new UserError('range-not-in-backtest', { range: String(wanted.range), ranges: names });
  // Signals alone show no result, and so are no trial.
  const verdicts = what === 'signals' ? [] : await judgeBacktest(context.workspace, view.result);
  const inspection = { ...view.inspection, ranges: markedRanges(view.inspection, verdicts) };

  const content = await contentOf(wanted, { ...view, inspection, verdicts, range }, context);
  if (context.signal.aborted) throw new Cancelled();
  await writeAtomically(file, content);
  const { suspect } = inspection.ranges[0].metrics;
  return {
    file,
    warnings: [
      ...(suspect ? [suspect] : []),
      ...inspection.warnings,
      ...(what === 'signals' ? weightWarnings(view.result.source) : []),
    ],
  };
}

export const handlers: Handlers<typeof backtestExportOperations> = {
  async exportBacktest(input, context) {
    refuseExistingFile(input.file, input.force);
    context.report({ stage: 'Backtesting', fraction: null });
    return write(await openBacktest(context.workspace, requestOf(input)), input, context);
  },

  // The window's dialog has asked about replacing the file.
  async exportShown(input, context) {
    context.report({ stage: 'Backtesting', fraction: null });
    const view = await reopenBacktest(context.workspace, { ...input, member: undefined });
    return write(view, { ...input, clock: input.zone }, context);
  },

  async saveChart({ file, png }) {
    await writeAtomically(file, Buffer.from(png, 'base64'));
    return { file };
  },
};
