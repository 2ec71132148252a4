// Times of day, trading hours and dates as people type them.
import { refusal } from './refusal';
import type { Hours } from '../hours';
import { plainText } from './numbers';

const MINUTES_A_DAY = 24 * 60;
const NOON = 12 * 60;
const TIME_OF_DAY = /^(\d\d?)(?:[:.h]?([0-5]\d)(?::00)?|h)? ?(?:([ap])\.?m?\.?)?$/;

interface TimeOfDay {
  text: string;
  minutes: number;
  /** Written as 4:00 is, which on a 12-hour clock may be the afternoon. */
  mayBeLater: boolean;
}

function timeOfDay(text: string): TimeOfDay | undefined {
  const [, digits, minute = '0', half] = TIME_OF_DAY.exec(text.toLowerCase()) ?? [];
  const hour = Number(digits);
  if (half && !(hour >= 1 && hour <= 12)) return undefined;
  const minutes = 60 * (half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour) + Number(minute);
  if (!(minutes <= MINUTES_A_DAY)) return undefined;
  return { text, minutes: minutes % MINUTES_A_DAY, mayBeLater: !half && /^[1-9]$/.test(digits) };
}

const twoDigits = (count: number | string): string => String(count).padStart(2, '0');
const asClock = (minutes: number): string => `${twoDigits(Math.floor(minutes / 60) % 24)}:${twoDigits(minutes % 60)}`;

/** As HH:MM. */
export function readTimeOfDay(text: string): string {
  const time = timeOfDay(plainText(text));
  if (!time) throw refusal('bad-time-of-day', { text });
  const readings = [time.minutes + NOON, time.minutes].map(asClock);
  if (time.mayBeLater) throw refusal('time-ambiguous', { text: time.text, readings });
  return readings[1];
}

/** One session or several, in the order of the trading day. Undefined for "none", or nothing. */
export function readHours(given: string): Hours | undefined {
  const text = plainText(given);
  if (/^(?:none|all|)$/i.test(text)) return undefined;
  const times = text.split(/\s*(?:[,;&+/、]|\band\b)\s*/i).flatMap((session) => {
    const ends = session.split(/\s*(?:[-~〜]|\bto\b)\s*/i).map(timeOfDay);
    if (ends.length !== 2 || ends.includes(undefined)) throw refusal('bad-hours', { text });
    return ends as TimeOfDay[];
  });

  let length = 0;
  for (const [index, { text: time, minutes, mayBeLater }] of times.entries()) {
    const step = minutes - (times[index - 1] ?? times[0]).minutes;
    const isClose = index % 2 === 1;
    // In 1:00-3pm it is the open that may be in the afternoon.
    const leadsAfternoon = index === 0 && /p/i.test(times[1].text) && minutes + NOON < times[1].minutes;
    if (mayBeLater && ((step < 0 && step + NOON >= 0) || leadsAfternoon))
      throw refusal('time-ambiguous', { text: time, readings: [minutes + NOON, minutes].map(asClock) });
    length += step < 0 || (step === 0 && isClose) ? step + MINUTES_A_DAY : step;
  }
  if (length > MINUTES_A_DAY) throw refusal('sessions-overlap', { text });

  const clocks = times.map(({ minutes }) => asClock(minutes));
  const breaks = clocks
    .slice(0, -1)
    .flatMap((from, index) => (index % 2 === 1 && from !== clocks[index + 1] ? { from, to: clocks[index + 1] } : []));
  return { open: clocks[0], close: clocks[clocks.length - 1], ...(breaks.length > 0 && { breaks }) };
}

const YEAR_FIRST = /^(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)|(\d\d)(\d\d))(?:[T ]+(.+))?$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?: +(.+))?$/;

/** A date, with any time of day after it, in ISO 8601. Text that is none is left as it is, for its reader to refuse. */
export function readDate(given: string): string {
  const text = plainText(given);
  const iso = (year: string, month: string, day: string, time?: string): string => {
    const clock = time && !/^\d\d:\d\d(?! ?[ap])/i.test(time) && timeOfDay(time);
    // 24:00 would be the start of this day, and not its end.
    const written = clock && !time.startsWith('24') ? asClock(clock.minutes) : time;
    return `${year}-${twoDigits(month)}-${twoDigits(day)}${written ? `T${written}` : ''}`;
  };
  const first = YEAR_FIRST.exec(text);
  if (first) return iso(first[1], first[3] ?? first[5], first[4] ?? first[6], first[7]);
  const [, one, , other, year, time] = YEAR_LAST.exec(text) ?? [];
  if (!year) return given;
  const readings = [iso(year, other, one, time), iso(year, one, other, time)];
  const possible = [...new Set(readings)].filter((date) => Number(date.slice(5, 7)) <= 12);
  if (possible.length > 1) throw refusal('date-ambiguous', { text, readings });
  return possible[0] ?? given;
}

/** The first time after a last day, or a last minute, that is to be included. Other text is left as it is. */
export function readTimeAfter(last: string): string {
  const text = readDate(last);
  const [, day, minute] = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d))?$/.exec(text) ?? [];
  const start = new Date(`${day}T${minute ?? '00:00'}Z`);
  // Date rolls 30 February over into March.
  if (!day || !start.toJSON()?.startsWith(text)) return last;
  start.setUTCMinutes(start.getUTCMinutes() + (minute ? 1 : MINUTES_A_DAY));
  return start.toJSON().slice(0, text.length);
}
