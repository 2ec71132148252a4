import type { Instrument } from '../contract/instrument';
import { DAY } from '../contract/time';
import { dayOf, modulo } from '../contract/trading-dates';
import { BarRule } from './bars';
import { clockTime, wallClock } from './clock';

/** Where all the recent sessions stopped short of the scheduled close, the latest of their ends stands in for it. */
const [FEWEST_SESSIONS, MOST_SESSIONS] = [2, 20];
/** Stands for the length of a session whose bars reached the scheduled close. */
const TO_THE_CLOSE = Number.MAX_SAFE_INTEGER;

/** Returns a function from an instant to a clock on which sessions open at midnight, or to NaN outside trading hours. */
export function sessionClock({ zone, dayEnd, hours }: Instrument): (time: number) => number {
  const toWall = wallClock(zone);
  const opens = clockTime(hours?.open ?? dayEnd);
  // Hours may run past midnight.
  const length = (hours && (clockTime(hours.close) - opens + DAY) % DAY) || DAY;
  return (time) => {
    const sinceOpen = toWall(time) - opens;
    return modulo(sinceOpen, DAY) < length ? sinceOpen : NaN;
  };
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

/** Gives each bar's rules from the clock and from bars up to itself, so no halt is foreseen and no append changes them. */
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
  private readonly clockAt: (time: number) => number;

  private constructor(
    private readonly instrument: Instrument,
    private readonly interval: number,
  ) {
    this.clockAt = sessionClock(instrument);
  }

  /** Null where no hours apply: the instrument has none, or its bars are a day or longer. */
  static of({ instrument, interval }: { instrument: Instrument; interval: number | null }): TradingHours | null {
    const apply = (instrument.hours || instrument.flatByClose) && (interval ?? 0) < DAY;
    return apply ? new TradingHours(instrument, interval ?? 0) : null;
  }

  /** Adds the next bar's rules to those that came with it. */
  rulesOf(time: number, rules: number): number {
    const { state, interval } = this;
    const clock = this.clockAt(time);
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
    state.wasClosed = Number.isNaN(session);
    if (state.wasClosed) return rules | BarRule.hold | BarRule.closed;

    if (session !== state.session) this.beginSession(session, wasClosed);
    const after = interval > 0 ? dayOf(this.clockAt(time + interval)) : session;
    // Where bars come outside the hours, as they did before this session, the next open will be one of theirs.
    if (Number.isNaN(after) && state.hadBarsOutside) rules |= BarRule.hold;
    if (!this.instrument.flatByClose) return rules;
    const length = clock - session * DAY + interval;
    state.lengths[state.lengths.length - 1] = after === session ? length : TO_THE_CLOSE;
    state.isUnflattened = after === session && length < state.usualLength;
    if (state.isUnflattened) return rules;
    state.isOverdue = !hasTraded;
    return rules | BarRule.flatten;
  }

  private beginSession(session: number, hadBarsOutside: boolean): void {
    const { lengths } = Object.assign(this.state, { session, hadBarsOutside });
    if (lengths.length >= FEWEST_SESSIONS) this.state.usualLength = Math.max(...lengths);
    if (lengths.push(0) > MOST_SESSIONS) lengths.shift();
  }
}
