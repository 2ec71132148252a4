// Times and ranges as they are shown.
import { tzOffset } from '@date-fns/tz';
import type { Range } from '../contract/results';
import { DAY, formatTime, SECOND } from '../contract/time';
import { dateAt } from '../contract/trading-dates';
import { grouped, signed } from './format';

/** What a zone's clocks show at an instant, as if it were a time in UTC. */
export const onClockOf = (zone: string, time: number): number =>
  zone === 'UTC' ? time : time + Math.round(60 * tzOffset(zone, new Date(time / 1000))) * SECOND;

/** "2024-11-03 01:30", or as much finer as the time needs. */
export const formatBarTime = (isoTime: string): string => isoTime.replace('T', ' ').replace(/(:00)?Z$/, '');

export const formatMinute = (isoTime: string): string => isoTime.slice(0, 16).replace('T', ' ');

/** As `formatBarTime`, on the clock of a zone. */
export const formatClock = (zone: string, time: number): string => formatBarTime(formatTime(onClockOf(zone, time)));

/** "UTC−5": it tells apart the two readings of an hour that the clocks repeat. */
export function formatOffset(zone: string, time: number): string {
  const minutes = Math.round((onClockOf(zone, time) - time) / (60 * SECOND));
  if (minutes === 0) return 'UTC';
  const [hours, rest] = [Math.floor(Math.abs(minutes) / 60), Math.abs(minutes) % 60];
  return `UTC${signed(Math.sign(minutes) * hours, grouped)}${rest ? `:${String(rest).padStart(2, '0')}` : ''}`;
}

/** To the minute, on the clock of a zone. */
export const formatInZone = (isoTime: string, timeZone: string): string =>
  formatClock(timeZone, 1000 * Date.parse(isoTime)).slice(0, 16);

/** A bar's trading date if it has one, and otherwise its time in UTC. */
export const formatBar = (isoTime: string, dateShift: number | undefined, format = formatBarTime): string =>
  dateShift === undefined ? `${format(isoTime)} UTC` : dateAt(isoTime, dateShift);

/** When a bar opened. Bars of a day or more are `dated`: they have a date and no time. */
export const formatOpening = (time: number, zone: string, dated: boolean): string =>
  formatClock(zone, time).slice(0, dated ? 10 : undefined);

/** The same, with the zone's offset after a time of day. */
export const formatMoment = (time: number, zone: string, dated: boolean): string =>
  formatOpening(time, zone, dated) + (dated ? '' : ` ${formatOffset(zone, time)}`);

/** A range's `to` is the first time left out. One of under three days is given to the minute. */
export function formatRange({ from, to, dates }: Range, zone = 'UTC'): string {
  if (dates) return `${dates.first} to ${dates.last}`;
  const [first, last] = [Date.parse(from), Math.max(Date.parse(from), Date.parse(to) - 1)];
  const length = last - first < 3 * (DAY / 1000) ? 16 : 10;
  return [first, last].map((time) => formatClock(zone, 1000 * time).slice(0, length)).join(' to ');
}
