import { setImmediate } from 'node:timers/promises';
import { datasetWarnings } from '../../contract/dataset-warnings';
import { sourceOf } from '../../contract/backtest-request';
import type { backtestOperations } from '../../contract/backtests';
import { symbolsOf } from '../../contract/datasets';
import { Cancelled, UserError } from '../../contract/errors';
import { message } from '../../contract/messages';
import type { Input } from '../../contract/operations';
import { formatTime } from '../../contract/time';
import { marked } from '../../contract/verdict';
import { columnsRead } from '../../features/catalogue';
import { compileFormula, scopeOf, settleFormula } from '../../features/formula/compile';
import { positionsFrom, valuesByMember } from '../../features/formula/values';
import type { Market } from '../../market/bars';
import { labelsOf, listedCells } from '../../market/long-format';
import { judgeBacktest } from '../../research/judge';
import { lookAheadCuts } from '../../research/audit/look-ahead';
import { runBacktest } from '../../simulation/backtest';
import { periodOf } from '../../simulation/backtest-ranges';
import { decide } from '../../simulation/decisions';
import { resolveSettings, withTrials } from '../../simulation/resolve';
import { weightWarnings } from '../../simulation/signals';
import { openStrategy } from '../../simulation/strategy';
import { contributionsOf } from '../../trading/contributions';
import { weightsOf } from '../../trading/weights';
import { loadMarket } from '../../workspace/markets';
import { readWithJoins } from '../../workspace/joins';
import type { Handlers } from '../handler';
import { loadSignals, openSource, releaseSignals } from './sources';

/** A model or a rule, as a function from bars to decisions. */
async function deciderOf(workspace: string, { model, dataset: name, rule }: Input<'checkLookAhead'>) {
  const first = model ?? name;
  if (first === undefined || (rule === undefined ? !model : model && name)) throw new UserError('look-ahead-needs-one');
  if (rule !== undefined) {
    const dataset = await readWithJoins(workspace, first, [rule]);
    const settled = settleFormula(rule, scopeOf(dataset));
    const decideOn = async (market: Market) => {
      const values = valuesByMember(market, settled);
      return {
        positions: Float32Array.from(positionsFrom(values)),
        outputs: Float32Array.from(values, (one) => one || 0),
      };
    };
    const accounting =
      dataset.members && resolveSettings({ given: {}, instrument: dataset.instrument, dataset }).accounting;
    return { dataset, accounting, columns: compileFormula(settled).columns, warnings: [], decideOn };
  }
  const strategy = await openStrategy(workspace, { model: first, dataset: name });
  const { features, warnings } = strategy.model.info;
  const decideOn = (market: Market) => decide(strategy, market);
  return {
    dataset: strategy.dataset,
    accounting: strategy.accounting,
    columns: columnsRead(features),
    warnings,
    decideOn,
  };
}

export const handlers: Handlers<typeof backtestOperations> = {
  async backtest(input, context) {
    const source = await openSource(
      context.workspace,
      sourceOf(input, ['model', 'positions', 'rule']),
      withTrials(input),
    );
    const signals = await loadSignals(source, context);
    const result = runBacktest(signals, { ranges: [periodOf(signals, input)] });
    const [judgement] = await judgeBacktest(context.workspace, result);
    const { range, metrics, buyAndHold, ledgers } = result.headline;
    const contributions = contributionsOf(source.dataset, signals.market, ledgers.strategy);
    const { basis, warnings } = result;
    return { ...judgement, range, metrics: marked(metrics, judgement), buyAndHold, contributions, ...basis, warnings };
  },

  async signals({ settings, ...model }, context) {
    const source = await openSource(context.workspace, { kind: 'model', ...model }, settings);
    const signals = await loadSignals(source, context);
    const { positions, stops } = await releaseSignals(context.workspace, signals);
    // A model's positions are float32.
    const position = positions as Float32Array;
    const { market } = signals;
    const weight = weightsOf(market, source.accounting, position);
    const warnings = weightWarnings(source);
    if (!market.basket || !weight) return { time: market.bars.time, position, weight, stops, warnings };
    const cells = listedCells(market, signals.series.rows);
    return {
      ...labelsOf(market, symbolsOf(source.dataset), cells),
      position: Float32Array.from(cells, (cell) => position[cell]),
      weight: Float64Array.from(cells, (cell) => weight[cell]),
      warnings,
    };
  },

  async checkLookAhead(input, { workspace, report, signal }) {
    const { dataset, accounting, columns, warnings, decideOn } = await deciderOf(workspace, input);
    const market = await loadMarket(workspace, dataset);
    const cuts = [];
    for await (const { bar, fraction, ...moved } of lookAheadCuts(market, decideOn, accounting)) {
      cuts.push({ from: formatTime(market.bars.time[bar]), earlier: bar, ...moved });
      report({ stage: 'Altering later bars', fraction });
      await setImmediate();
      if (signal.aborted) throw new Cancelled();
    }
    const passed = cuts.every(({ earlierMoved }) => earlierMoved === 0);
    const ignoresInputs = cuts.every(({ laterMoved }) => laterMoved === 0);
    return {
      passed,
      cuts,
      summary: message('look-ahead-checked', {
        passed,
        cuts: cuts.length,
        ignoresInputs,
        readsColumns: columns.length > 0,
      }),
      warnings: [...datasetWarnings(dataset, columns), ...warnings],
    };
  },
};
