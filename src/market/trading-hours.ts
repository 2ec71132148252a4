import type { Instrument } from '../contract/instrument';
import { DAY } from '../contract/time';
import { dayOf, modulo } from '../contract/trading-dates';
import { BarRule } from './bars';
import { clockTime, wallClock } from './clock';

/** Where all the recent sessions stopped short of the scheduled close, the latest of their ends stands in for it. */
const [FEWEST_SESSIONS, MOST_SESSIONS] = [2, 20];
/** Stands for the length of a session whose bars reached the scheduled close. */
const TO_THE_CLOSE = Number.MAX_SAFE_INTEGER;

/** Where readings of an instrument's clock fall in its trading day. With no hours, it is always open. */
export function tradingDayOf({ dayEnd, hours }: Pick<Instrument, 'dayEnd' | 'hours'>) {
  const opens = clockTime(hours?.open ?? dayEnd);
  const sinceOpen = (wall: number): number => modulo(wall - opens, DAY);
  // Hours may run past midnight.
  const length = (hours && sinceOpen(clockTime(hours.close))) || DAY;
  const breaks = (hours?.breaks ?? []).map(({ from, to }) => [from, to].map((time) => sinceOpen(clockTime(time))));
  return {
    /** A clock on which trading days open at midnight. It runs on through a break, and is NaN after the last close. */
    dayClock: (wall: number): number => (sinceOpen(wall) < length ? wall - opens : NaN),
    /** How long until the market is open; 0 while it is. */
    untilOpen(wall: number): number {
      const at = sinceOpen(wall);
      for (const [from, to] of breaks) if (at >= from && at < to) return to - at;
      return at < length ? 0 : DAY - at;
    },
    /** How long a bar that opens then trades for: to its end, or to the close that its end falls after. */
    tradedLength(wall: number, interval: number): number {
      const at = sinceOpen(wall);
      const [pause = Infinity] = breaks.find(([from, to]) => at < from && at + interval <= to) ?? [];
      return Math.min(interval, pause - at, modulo(length - at, DAY) || DAY);
    },
  };
}

/** Returns a function that says whether an instant is within the trading hours. */
export function isOpenAt(instrument: Instrument): (time: number) => boolean {
  const [toWall, { untilOpen }] = [wallClock(instrument.zone), tradingDayOf(instrument)];
  return (time) => untilOpen(toWall(time)) === 0;
}

export interface TradingHoursState {
  /** The latest session, and whether it has yet to be flattened. */
  session: number | null;
  isUnflattened: boolean;
  /** Whether a position is waiting for a price to be closed at. */
  isOverdue: boolean;
  /** Whether the last bar was outside the hours, and whether the one before the latest session was. */
  wasClosed: boolean;
  hadBarsOutside: boolean;
  /** How long after its open the bars of each recent session ran, and the longest of those before the latest. */
  lengths: number[];
  usualLength: number;
}

/**
 * Gives each bar's rules from the clock and from bars up to itself, so no halt is foreseen and no append changes them.
 * A day's sessions count as one here: nothing is traded in a break between them, and a position is held through it.
 */
export class TradingHours {
  state: TradingHoursState = {
    session: null,
    isUnflattened: false,
    isOverdue: false,
    wasClosed: false,
    hadBarsOutside: false,
    lengths: [],
    usualLength: TO_THE_CLOSE,
  };
  private readonly toWall: (time: number) => number;
  private readonly schedule: ReturnType<typeof tradingDayOf>;

  private constructor(
    private readonly instrument: Instrument,
    private readonly interval: number,
  ) {
    this.toWall = wallClock(instrument.zone);
    this.schedule = tradingDayOf(instrument);
  }

  /** Null where no hours apply: the instrument has none, or its bars are a day or longer. */
  static of({ instrument, interval }: { instrument: Instrument; interval: number | null }): TradingHours | null {
    const apply = (instrument.hours || instrument.flatByClose) && (interval ?? 0) < DAY;
    return apply ? new TradingHours(instrument, interval ?? 0) : null;
  }

  /** Adds the next bar's rules to those that came with it. */
  rulesOf(time: number, rules: number): number {
    const { state, interval, schedule } = this;
    const wall = this.toWall(time);
    const clock = schedule.dayClock(wall);
    const session = dayOf(clock);
    const hasTraded = !(rules & BarRule.untraded);
    if (state.isUnflattened && session !== state.session) {
      rules |= BarRule.reset;
      state.isUnflattened = false;
      state.isOverdue = true;
    }
    if (state.isOverdue && hasTraded) {
      rules |= BarRule.overdue;
      state.isOverdue = false;
    }
    const { wasClosed } = state;
    state.wasClosed = schedule.untilOpen(wall) > 0;
    if (state.wasClosed) return rules | BarRule.hold | BarRule.closed;

    if (session !== state.session) this.beginSession(session, wasClosed);
    const next = this.toWall(time + interval);
    const after = interval > 0 ? this.sessionFrom(next) : session;
    // Where bars come outside the hours, as they did before this session, the next open will be one of theirs.
    if (state.hadBarsOutside && schedule.untilOpen(next) > 0) rules |= BarRule.hold;
    if (!this.instrument.flatByClose) return rules;
    const length = clock - session * DAY + interval;
    state.lengths[state.lengths.length - 1] = after === session ? length : TO_THE_CLOSE;
    state.isUnflattened = after === session && length < state.usualLength;
    if (state.isUnflattened) return rules;
    state.isOverdue = !hasTraded;
    return rules | BarRule.flatten;
  }

  /** The session of the bar that opens then or, in a break, of the first to open after it. NaN if that is after the close. */
  private sessionFrom(wall: number): number {
    const { interval, schedule } = this;
    const [session, wait] = [dayOf(schedule.dayClock(wall)), schedule.untilOpen(wall)];
    return wait === 0 || Number.isNaN(session)
      ? session
      : this.sessionFrom(wall + interval * Math.ceil(wait / interval));
  }

  private beginSession(session: number, hadBarsOutside: boolean): void {
    const { lengths } = Object.assign(this.state, { session, hadBarsOutside });
    if (lengths.length >= FEWEST_SESSIONS) this.state.usualLength = Math.max(...lengths);
    if (lengths.push(0) > MOST_SESSIONS) lengths.shift();
  }
}
