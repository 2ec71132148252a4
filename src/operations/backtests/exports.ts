import { type backtestExportOperations, requestOf } from '../../contract/backtest-exports';
import { symbolsOf } from '../../contract/datasets';
import { Cancelled } from '../../contract/errors';
import { markedRanges } from '../../contract/inspection';
import type { Input } from '../../contract/operations';
import type { Judgement } from '../../contract/verdict';
import { basketSignalsTable, csvOf, equityTable, signalsTable, tradesTable } from '../../export/csv';
import { readZone } from '../../contract/entries/zones';
import { isZone } from '../../market/clock';
import { backtestReport } from '../../presentation/html/backtest';
import { inWords } from '../../presentation/messages';
import { judgeBacktest } from '../../research/judge';
import { weightWarnings } from '../../simulation/signals';
import { contributionsOf } from '../../trading/contributions';
import { weightsOf } from '../../trading/weights';
import { refuseExistingFile, writeAtomically } from '../../workspace/files';
import type { Context, Handlers } from '../handler';
import { type BacktestView, breakdownOf } from '../views/backtest-view';
import { openBacktest } from './open';
import { releaseSignals } from './sources';

const REPORT_CANDLES = 800;
const EXTREME_TRADES = 10;

/** A backtest with its verdicts, and its suspect figures marked. */
type Judged = BacktestView & { verdicts: (Judgement | null)[] };

function reportOf(
  { result, inspection, chart, trades, verdicts }: Judged,
  zone: string,
  { frontEnd }: Context,
): string {
  const range = inspection.resultIndex;
  const { order } = trades.list({ range, sortBy: 'profit', descending: true });
  const extremes = order.filter((_, place) => place < EXTREME_TRADES || place >= order.length - EXTREME_TRADES);
  return backtestReport({
    ...inWords({ inspection, verdicts }, frontEnd),
    zone,
    range,
    window: chart.window(chart.rows, { maxCandles: REPORT_CANDLES, zone }),
    contributions: contributionsOf(result.source.dataset, result.market, result.headline.ledgers.strategy),
    breakdown: breakdownOf(result, result.headline, zone),
    trades: Array.from(extremes, (index) => trades.shown(index)),
  });
}

async function contentOf({ what, clock }: Input<'exportBacktest'>, judged: Judged, context: Context) {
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

export const handlers: Handlers<typeof backtestExportOperations> = {
  async exportBacktest(input, context) {
    const { workspace, report, signal } = context;
    const { what, file, force } = input;
    refuseExistingFile(file, force);
    // The window gives a dataset's own zone, which is never read again.
    const clock = isZone(input.clock) ? input.clock : readZone(input.clock);
    report({ stage: 'Backtesting', fraction: null });
    const view = await openBacktest(workspace, requestOf(input));
    // Signals alone show no result, and so are no trial.
    const verdicts = what === 'signals' ? [] : await judgeBacktest(workspace, view.result);
    const inspection = { ...view.inspection, ranges: markedRanges(view.inspection, verdicts) };

    const content = await contentOf({ ...input, clock }, { ...view, inspection, verdicts }, context);
    if (signal.aborted) throw new Cancelled();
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
  },

  async saveChart({ file, png }) {
    await writeAtomically(file, Buffer.from(png, 'base64'));
    return { file };
  },
};
