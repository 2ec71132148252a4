import { medianPositions } from '../../agents/ensemble';
import { UserError } from '../../contract/errors';
import type { Result } from '../../contract/operations';
import { hasStops } from '../../contract/stops';
import type { BacktestResult } from '../../simulation/backtest';
import { barsOfPass } from '../../simulation/decisions';
import { explain, type Explanation, unexplained } from '../../simulation/why';
import type { Ledger } from '../../trading/ledger';
import { type StopSignals, stopSignals } from '../../trading/stop-signals';
import { accountDecision } from './account-decision';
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

/** The model that decides a bar, and the bar's row in its pass. Null for a rule or a file. */
function passAt({ source, series }: BacktestResult, bar: number) {
  const index = source.segments.findIndex(({ rows }) => rows.start <= bar && bar < rows.end);
  if (index < 0) return null;
  const { strategy } = source.segments[index];
  return { strategy, decisions: series.decisions[index], row: bar - (strategy.rows?.start ?? 0) };
}

/** Before any stop refused it. */
function wantedAt(result: BacktestResult, bar: number): number {
  const pass = passAt(result, bar);
  if (!pass) return result.series.positions[bar];
  return medianPositions(pass.decisions.members.map(({ positions }) => positions.subarray(pass.row, pass.row + 1)))[0];
}

async function explainSource(result: BacktestResult, bar: number): Promise<Explanation> {
  const pass = passAt(result, bar);
  if (!pass) return unexplained(result.series.positions, bar);
  return explain(pass.strategy, barsOfPass(pass.strategy, result.market), pass.decisions, pass.row);
}

/** What the Why panel shows. */
export async function explainBar({ result, part, chart }: BacktestView, bar: number): Promise<Result<'explainBar'>> {
  if (bar < chart.rows.start || bar >= chart.rows.end) throw new UserError('no-such-bar', { bar });
  const { source, market } = result;
  const place = { time: market.bars.time[bar], close: market.bars.close[bar] };
  if (market.basket) throw new UserError('not-for-basket', { name: source.dataset.name });
  const own = await (part ? explainMember(result, part, bar) : explainSource(result, bar));
  const stops = part ? null : stopsAt(result, bar);
  const by = stops?.stoppedBy[bar];
  const underStops = stops && { position: stops.positions[bar], held: by ? 0 : stops.held[bar] };
  const decision = accountDecision(result, bar, own, underStops ?? undefined);
  const stopped = by && !decision.causes.includes('ruin') ? { by, refused: wantedAt(result, bar) } : null;
  return { ...place, ...own, ...decision, stopped, inputs: byEffect(own.inputs) };
}
