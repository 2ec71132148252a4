// Daily and longer bars have trading dates. They are told from the bars' own instants, so no zone can move them.
import type { Dataset } from './datasets';
import { DAY, HOUR, MINUTE } from './time';

/** Dates are counted in days since 1970. */
export const dayOf = (wall: number): number => Math.floor(wall / DAY);
export const modulo = (value: number, base: number): number => value - Math.floor(value / base) * base;
/** 0 for Monday. */
export const weekdayOf = (day: number): number => modulo(day + 3, 7);
/** Weeks begin on Mondays. */
export const weekOf = (day: number): number => Math.floor((day + 3) / 7);
/** In months since January 1970. */
export function monthOf(day: number): number {
  const date = new Date(day * (DAY / 1000));
  return 12 * (date.getUTCFullYear() - 1970) + date.getUTCMonth();
}

/** New York opens at these times in UTC, which are midnight only in Adelaide. */
const NEW_YORK_OPENS = [13.5 * HOUR, 14.5 * HOUR];

/**
 * What to add to daily bars' times so that their dates in UTC are their trading dates. 15:00 UTC may be the next day's
 * midnight in Tokyo or the same day's afternoon in London, and the right reading puts fewer bars on weekends.
 * `movedToOpen` says that the times are closing times less one bar.
 */
export function dateShift(time: ArrayLike<number>, movedToOpen = false): number {
  const times = Array.from(time);
  const counts = new Map<number, number>();
  for (const at of times) counts.set(modulo(at, DAY), (counts.get(modulo(at, DAY)) ?? 0) + 1);
  const [[usual]] = [...counts].sort((a, b) => b[1] - a[1]);
  // Daylight saving and half days move a stamp by a few hours.
  const earliest = Math.min(...[...counts.keys()].map((clock) => modulo(clock - usual + 6 * HOUR, DAY) - 6 * HOUR));
  const toMidnight = -(usual + earliest);

  const opensNextDay = usual >= 11 * HOUR && usual % (15 * MINUTE) === 0 && !NEW_YORK_OPENS.includes(usual);
  // Early in the day, Sunday to Thursday is the week of the Gulf's exchanges; no market has Tuesday to Saturday.
  const choices = opensNextDay ? [1, 0] : usual >= 11 * HOUR || movedToOpen ? [0, 1] : usual > 0 ? [0, -1] : [0];
  const onWeekends = (days: number): number =>
    times.filter((at) => weekdayOf(dayOf(at + toMidnight) + days) >= 5).length;
  const [likely, other = likely] = choices;
  const shift = toMidnight + DAY * (onWeekends(other) < 0.2 * onWeekends(likely) ? other : likely);
  return times.every((at) => dayOf(at + shift) === dayOf(at)) ? 0 : Math.ceil(shift / MINUTE) * MINUTE;
}

type Reading = Dataset['reading'];

export function wasMovedToOpen({ found, stamp, interval }: Reading = {}): boolean {
  return found ? found.atClose && (found.interval ?? 0) >= DAY : stamp === 'close' && interval === undefined;
}

export type Dated = Pick<Dataset, 'interval' | 'first' | 'last' | 'reading' | 'instrument' | 'earlierTerms'>;

/** For a dataset from before the shift was stored, whose record has only two of its bars. */
function likelyShift({ first, last, reading, instrument, earlierTerms }: Dated): number {
  // Import proposed 252 days a year only if the weekends were empty on the instrument's clock.
  const { zone, daysPerYear } = earlierTerms?.[0]?.instrument ?? instrument;
  if (zone === 'UTC' && daysPerYear === 252) return 0;
  return dateShift(
    [first, last].map((bar) => Date.parse(bar.time) * 1000),
    wasMovedToOpen(reading),
  );
}

export const isDaily = ({ interval }: Pick<Dataset, 'interval'>): boolean => (interval ?? 0) >= DAY;

/** Undefined for bars shorter than a day, which have no trading dates. */
export const dateShiftOf = (dataset: Dated): number | undefined =>
  isDaily(dataset) ? (dataset.reading?.found?.dateShift ?? likelyShift(dataset)) : undefined;

/** As YYYY-MM-DD: the trading date of the bar that opens at a time, or with no shift its date in UTC. */
export const dateAt = (time: string, shift: number | undefined): string =>
  new Date(Date.parse(time) + (shift ?? 0) / 1000).toISOString().slice(0, 10);

export const tradingDate = (dataset: Dated, time: string): string => dateAt(time, dateShiftOf(dataset));

/** How a bar is named to the user: by its trading date if it has one, and otherwise by its time. */
export const barLabel = (dataset: Dated, time: string): string =>
  isDaily(dataset) ? tradingDate(dataset, time) : time;

/** The same for the ends of a span. Its `to` is the first time left out, but a last date is read as included. */
export const spanLabels = (dataset: Dated, { from, to }: { from: string; to: string }) => ({
  from: barLabel(dataset, from),
  to: isDaily(dataset) ? dateAt(tradingDate(dataset, to), -DAY) : to,
});
