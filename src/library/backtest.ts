import { z } from 'zod';
import { typedZone } from '../contract/entries/zones';
import { UserError } from '../contract/errors';
import { formula } from '../contract/formulas';
import { valueFlags } from '../contract/importing';
import { message } from '../contract/messages';
import { hasStops } from '../contract/stops';
import { type Judgement, marked } from '../contract/verdict';
import { rulesAt } from '../market/bars';
import { widthOf } from '../market/basket';
import type { Rows } from '../market/ranges';
import { TradeList } from '../operations/views/trade-list';
import { judgeBacktest } from '../research/judge';
import { type BacktestResult, runBacktest } from '../simulation/backtest';
import { periodOf } from '../simulation/backtest-ranges';
import { exportedSignals, type SignalSource } from '../simulation/signals';
import { modelSource } from '../simulation/sources/model';
import { positionsArraySource } from '../simulation/sources/positions-array';
import { positionsFileSource } from '../simulation/sources/positions-file';
import { ruleSource } from '../simulation/sources/rule';
import { contributionsOf } from '../trading/contributions';
import { stopSignals } from '../trading/stop-signals';
import { allowedTarget } from '../trading/targets';
import { weightsOf } from '../trading/weights';
import { loadMarket } from '../workspace/markets';
import { withJoins } from '../workspace/joins';
import { type Held, heldBars, inMilliseconds, wasSorted } from './bars';
import {
  isPath,
  judgedOptions,
  monitorOf,
  noticesOf,
  pathOf,
  readOptions,
  refuseIfStopped,
  settingsOf,
  timeOption,
  trialWarnings,
  worded,
} from './calls';
import { chosenSource, figuresOf, heldStudies } from './sources';
import { strategyFor } from './models';
import { isList, sourceOfTable } from './tables';
import type { Backtest, BacktestOptions, Bars, RangeResult, Trade } from './types';

const optionsOn = ({ dataset }: Held) => ({
  model: z.unknown().optional(),
  rule: formula.optional(),
  positions: z.unknown().optional(),
  study: z.unknown().optional(),
  from: timeOption(dataset),
  to: timeOption(dataset),
  zone: typedZone.optional(),
  ...valueFlags.shape,
  ...judgedOptions,
});
type Options = ReturnType<typeof readOptions<ReturnType<typeof optionsOn>>>;

const isNumbers = (given: unknown): given is ArrayLike<number | null> =>
  isList(given) && (given[0] === null || typeof given[0] !== 'object');

async function openSource(held: Held, options: Options, given: Record<string, unknown>): Promise<SignalSource> {
  const { dataset, store } = held;
  const { rule = '', positions } = options;
  const kind = chosenSource(options, ['model', 'rule', 'positions', 'study']);
  if (options.symbol !== undefined && (kind !== 'positions' || isNumbers(positions)))
    throw new UserError('symbol-needs-positions');
  switch (kind) {
    case 'model': {
      const strategy = await strategyFor(held, options.model, given);
      return modelSource(strategy.model.info, strategy);
    }
    case 'rule':
      return ruleSource(rule, await withJoins(store, dataset, [rule]), given);
    case 'positions': {
      if (isNumbers(positions)) {
        const source = positionsArraySource(positions, dataset, given);
        return wasSorted(dataset) ? { ...source, warnings: [...source.warnings, message('bars-were-sorted')] } : source;
      }
      const file = isPath(positions) ? pathOf(positions) : await sourceOfTable('positions', positions);
      return positionsFileSource({ ...options, file, dataset, given, recognise: async () => ({}) });
    }
    case 'study': {
      const study = heldStudies.open(options.study);
      if (study.bars !== held) throw new UserError('study-of-other-bars');
      return study.sourceWith(given);
    }
  }
}

/** A rule and a file know nothing of hours and stops, so their positions are what one range's account makes of them, as in a session. */
function targetsIn({ source, market, series }: BacktestResult, rows: Rows): Float64Array {
  const { accounting } = source;
  const isStopped = hasStops(accounting);
  const wanted = isStopped ? stopSignals(market, accounting, series.positions, rows).positions : series.positions;
  const targets = new Float64Array(rows.end);
  for (let row = rows.start, held = 0; row < rows.end; row++)
    targets[row] = held = allowedTarget(rulesAt(market, row), accounting.longOnly, wanted[row], held);
  return targets;
}

function rangesOf(result: BacktestResult, judgement: Judgement | null): RangeResult[] {
  const { market, source } = result;
  const { accounting, dataset } = source;
  const decided = market.basket || source.segments.length > 0 ? exportedSignals(result).positions : null;
  const basket = { members: dataset.members, fillsAtNextClose: accounting.portfolio?.fillsAtNextClose };

  return result.ranges.map(({ name, range, metrics, buyAndHold, ledgers: { strategy } }) => {
    const positions = decided ?? targetsIn(result, range);
    const weights = weightsOf(market, accounting, positions);
    const cut = (values: Float32Array | Float64Array): Float64Array =>
      new Float64Array(values.subarray(widthOf(market) * range.start, widthOf(market) * range.end));
    const list = new TradeList(market, [strategy], basket);
    const trades = list.all.map((_, index): Trade => {
      const trade = list.shown(index);
      const { symbol, entryTime, exitTime, bars } = trade;
      return {
        ...(symbol && { symbol }),
        entryTime: entryTime / 1000,
        exitTime: exitTime / 1000,
        bars,
        ...figuresOf(trade),
      };
    });
    return {
      ...{ name, range, metrics: marked(metrics, judgement), buyAndHold, trades },
      time: inMilliseconds(market.bars.time.subarray(range.start, range.end)),
      equity: strategy.equity,
      positions: cut(positions),
      ...(weights && { weights: cut(weights) }),
    };
  });
}

export const backtest = worded(async (bars: Bars, given: BacktestOptions): Promise<Backtest> => {
  const held = heldBars.open(bars);
  const options = readOptions(optionsOn(held), given);
  const [monitor, settings] = [monitorOf(options), settingsOf(options)];
  const source = await openSource(held, options, settings);
  const market = await loadMarket(held.store, source.dataset);
  monitor.report({ stage: 'Backtesting', fraction: null });
  const signals = { source, market, series: await source.signalsOn(market, held.store) };
  await refuseIfStopped(monitor);

  const hasPeriod = options.from !== undefined || options.to !== undefined;
  const result = runBacktest(signals, { ranges: hasPeriod ? [periodOf(signals, options)] : undefined });
  const [judgement] = await judgeBacktest(held.store, result);
  const ranges = rangesOf(result, judgement);
  return {
    ...judgement,
    ...ranges[result.ranges.indexOf(result.headline)],
    ranges,
    contributions: contributionsOf(source.dataset, market, result.headline.ledgers.strategy),
    accounting: structuredClone(source.accounting),
    warnings: noticesOf([...result.warnings, ...trialWarnings(judgement, settings)]),
  };
});
