import { medianPositions } from '../../agents/ensemble';
import { UserError } from '../../contract/errors';
import type { Result } from '../../contract/operations';
import { hasStops } from '../../contract/stops';
import type { BacktestResult } from '../../simulation/backtest';
import { barsOfPass } from '../../simulation/decisions';
import { explain } from '../../simulation/why';
import type { Ledger } from '../../trading/ledger';
import { type StopSignals, stopSignals } from '../../trading/stop-signals';
import type { BacktestView } from './backtest-view';
import { explainMember } from './member-explanation';

const known = new WeakMap<Ledger, StopSignals>();

/** What stops made of the targets in this bar's range. Null where there are none. */
function stopsAt({ market, source: { accounting }, series, ranges }: BacktestResult, bar: number): StopSignals | null {
  const ledger = ranges.find(({ range }) => bar < range.end)?.ledgers.strategy;
  if (!ledger || !hasStops(accounting)) return null;
  const stops = known.get(ledger) ?? stopSignals(market, accounting, series.positions, ledger.rows);
  known.set(ledger, stops);
  return stops;
}

const byEffect = <Input extends { effect: number }>(inputs: Input[]): Input[] =>
  inputs.toSorted((a, b) => Math.abs(b.effect) - Math.abs(a.effect));

/** What the Why panel shows. Of a file of positions, nothing is known but the position. */
export async function explainBar({ result, part, chart }: BacktestView, bar: number): Promise<Result<'explainBar'>> {
  if (bar < chart.rows.start || bar >= chart.rows.end) throw new UserError('no-such-bar', { bar });
  const { source, market, series } = result;
  const place = { time: market.bars.time[bar], close: market.bars.close[bar] };
  if (market.basket) throw new UserError('not-for-basket', { name: source.dataset.name });
  if (part) {
    const explained = await explainMember(result, part, bar);
    return { ...place, ...explained, inputs: byEffect(explained.inputs) };
  }
  const stops = stopsAt(result, bar);
  const by = stops?.stoppedBy[bar];
  const ifStopped = (refused: number) => (by ? { position: 0, held: 0, stopped: { by, refused } } : { stopped: null });

  const index = source.segments.findIndex(({ rows }) => rows.start <= bar && bar < rows.end);
  if (index < 0) {
    const unknown = { probabilities: null, value: null, inputs: [], method: '' };
    const [position, held] = [series.positions[bar], stops?.held[bar] ?? series.positions[bar - 1] ?? 0];
    return { ...place, ...unknown, position, held, ...ifStopped(position) };
  }
  const [{ strategy }, decisions] = [source.segments[index], series.decisions[index]];
  const row = bar - (strategy.rows?.start ?? 0);
  const explained = await explain(strategy, barsOfPass(strategy, market), decisions, row);
  const inputs = byEffect(explained.inputs);
  const [wanted] = medianPositions(decisions.members.map(({ positions }) => positions.subarray(row, row + 1)));
  return { ...place, ...explained, inputs, ...ifStopped(wanted) };
}
