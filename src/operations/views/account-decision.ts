// What the account made of a source's target at one close, and why the two may differ.
import type { BarExplanation, Cause } from '../../contract/inspection';
import { BarRule, rulesAt } from '../../market/bars';
import type { BacktestResult, RangeResult } from '../../simulation/backtest';
import { allowedTarget, heldInto } from '../../trading/targets';

type Decision = Pick<BarExplanation, 'position' | 'held' | 'probabilities' | 'allocation'>;

export const rangeAt = ({ ranges }: BacktestResult, bar: number) =>
  ranges.find(({ range }) => bar < range.end) as RangeResult;

/** Stops apart. A range starts flat, and a file's or a rule's targets know nothing of trading hours. */
function targetAt({ market, source, series }: BacktestResult, start: number, bar: number): number {
  let first = bar;
  while (first > start && rulesAt(market, first) & BarRule.hold) first--;
  let target = 0;
  for (let row = Math.max(start, first); row <= bar; row++)
    target = allowedTarget(rulesAt(market, row), source.accounting.longOnly, series.positions[row], target);
  return target;
}

/** Why a model's position is not its likeliest action. */
function causeInModel({ source }: BacktestResult, bar: number, { position, probabilities }: Decision): Cause | null {
  const strategy = source.segments.find(({ rows }) => rows.start <= bar && bar < rows.end)?.strategy;
  if (!strategy || !probabilities) return null;
  const { short, flat, long } = probabilities;
  const top = Math.max(short, flat, long);
  if (top < strategy.policySettings.confidence) return 'unsure';
  const likeliest = top === flat ? 0 : top === long ? 1 : -1;
  if (likeliest < 0 && position === 0 && strategy.accounting.longOnly) return 'long-only';
  // A fractional position's probabilities are only its size.
  return Number.isInteger(position) && likeliest !== position && strategy.model.members.length > 1 ? 'ensemble' : null;
}

/**
 * @param own the source's decision
 * @param underStops the account's targets, where stops have a say in them
 */
export function accountDecision(
  result: BacktestResult,
  bar: number,
  own: Decision,
  underStops?: Pick<Decision, 'position' | 'held'>,
): Pick<BarExplanation, 'position' | 'held' | 'causes'> {
  const { rows, ruinedAt } = rangeAt(result, bar).ledgers.strategy;
  const rules = rulesAt(result.market, bar);
  const held = underStops?.held ?? heldInto(rules, targetAt(result, rows.start, bar - 1));
  const { longOnly } = result.source.accounting;
  const position = allowedTarget(rules, longOnly, underStops?.position ?? result.series.positions[bar], held);
  if (own.allocation?.isOver || bar >= (ruinedAt ?? Infinity))
    return { position: 0, held: bar === ruinedAt ? held : 0, causes: ['ruin'] };

  function overruling(): Cause | null {
    if (rules & BarRule.flatten) return 'session-end';
    if (rules & BarRule.hold) return 'outside-hours';
    return own.position < 0 && longOnly ? 'long-only' : causeInModel(result, bar, own);
  }
  const waits = result.source.accounting.fill === 'next-open' && !(rules & BarRule.flatten);
  const causes = [
    overruling(),
    bar === rows.start && position !== 0 ? ('range-start' as const) : null,
    bar === rows.end - 1 && position !== held && waits ? ('range-end' as const) : null,
  ];
  return { position, held, causes: causes.filter((cause) => cause !== null) };
}
