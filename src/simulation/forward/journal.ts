// A line of a forward test's journal. It has the bars as they were seen, so it can be replayed, and the totals so far.
import type { ForwardHolding } from '../../contract/forward';
import { formatTime } from '../../contract/time';
import type { Decision } from '../session/session';
import type { FeedBar } from '../session/slice';

/** All that is summed over a journal, so that its last line tells where the test stands. */
export interface Totals {
  bars: number;
  lateBars: number;
  /** Those that have ended, and those that are open. */
  closedTrades: number;
  openTrades: number;
  /** The part of the net profit that late decisions earned. */
  lateProfit: number;
  peak: number;
  maxDrawdown: number;
  /** The bars at which it took its present side, and last changed its position at all. */
  since: string;
  changed: string;
  /** Whether the decision before this one was late. */
  wasLate: boolean;
  /** The first bar at which the profit lay on each side of its expected range. */
  firstBelow?: string;
  firstAbove?: string;
  /** The bars with an input outside the model's range, and the first of the present run of them. */
  unusualBars: number;
  unusualSince?: string;
  unfundedBars?: number;
}

export interface JournalEntry {
  /** When the bar opened, and in microseconds when it closed at the latest. */
  time: string;
  closedAt: number;
  decidedAt: string;
  /** It was decided so long after the close that its outcome may have been known. */
  late: boolean;
  /** The number of refits before it. */
  model: number;
  holdings: ForwardHolding[];
  /** What one instrument's account was asked for, where its rules made another position of that. */
  asked?: number;
  netProfit: number;
  isUnfunded?: true;
  isRuined?: true;
  /** The inputs that lay outside the range that the model was trained on. */
  unusual?: string[];
  bars: FeedBar[];
  totals: Totals;
}

/** What is wanted of an instrument: the fraction of capital where that differs from the position. */
export const wantedOf = ({ weight, position }: ForwardHolding): number => weight ?? position;

/** One instrument's position, or the sum of a basket's weights. */
export const netPosition = (holdings: ForwardHolding[]): number =>
  holdings[0].symbol === undefined ? holdings[0].position : holdings.reduce((sum, one) => sum + wantedOf(one), 0);

/** As a session's decision has them. */
export const targetsOf = ({ holdings, asked }: JournalEntry): number[] =>
  holdings[0].symbol === undefined ? [asked ?? holdings[0].position] : holdings.map(wantedOf);

/** @param latest each instrument's latest bar, whose adjustment turns prices and units into the exchange's own */
export function holdingsOf({ instruments }: Decision, latest: (FeedBar | undefined)[], symbols?: string[]) {
  return instruments.map(({ position, weight, units, stop, target }, member): ForwardHolding => {
    const adjustment = latest[member]?.adjustment ?? 1;
    return {
      symbol: symbols?.[member],
      position: position + 0,
      weight,
      units: units * adjustment,
      stop: stop === null ? undefined : stop / adjustment,
      target: target === null ? undefined : target / adjustment,
    };
  });
}

export interface Tallying {
  capital: number;
  /** Orders wait for the next close, so a bar's profit is owed to the decision two bars before it. */
  fillsAtNextClose: boolean;
  /** Where the net profit should lie after so many bars, in money. */
  rangeAfter(bars: number): { low: number; high: number } | null;
}

export function totalsAfter(
  before: JournalEntry | undefined,
  { late, holdings, netProfit, unusual, isUnfunded }: Omit<JournalEntry, 'totals'>,
  decision: Decision,
  { capital, fillsAtNextClose, rangeAfter }: Tallying,
): Totals {
  const [old, time] = [before?.totals, formatTime(decision.time)];
  const bars = (old?.bars ?? 0) + 1;
  const peak = Math.max(old?.peak ?? capital, decision.equity);
  const isOwedToLate = (before?.late ?? late) || (fillsAtNextClose && old?.wasLate);
  const keeps = (measure: (wanted: number) => number): boolean =>
    holdings.every((now, member) => before && measure(wantedOf(now)) === measure(wantedOf(before.holdings[member])));
  const range = rangeAfter(bars);
  const { instruments } = decision;
  return {
    bars,
    lateBars: (old?.lateBars ?? 0) + Number(late),
    closedTrades: instruments.reduce((sum, { closedTrades }) => sum + closedTrades.length, old?.closedTrades ?? 0),
    openTrades: instruments.filter(({ openTrade }) => openTrade).length,
    lateProfit: (old?.lateProfit ?? 0) + (isOwedToLate ? netProfit - (before?.netProfit ?? 0) : 0),
    peak,
    maxDrawdown: Math.max(old?.maxDrawdown ?? 0, Math.min(1, 1 - decision.equity / peak)),
    since: old && keeps(Math.sign) ? old.since : time,
    changed: old && keeps(Number) ? old.changed : time,
    wasLate: before?.late ?? late,
    firstBelow: old?.firstBelow ?? (range && netProfit < range.low ? time : undefined),
    firstAbove: old?.firstAbove ?? (range && netProfit > range.high ? time : undefined),
    unusualBars: (old?.unusualBars ?? 0) + Number(unusual !== undefined),
    unusualSince: unusual && (old?.unusualSince ?? time),
    unfundedBars: isUnfunded ? (old?.unfundedBars ?? 0) + 1 : old?.unfundedBars,
  };
}
