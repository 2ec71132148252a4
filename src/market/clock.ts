import { tzOffset } from '@date-fns/tz';
import { readDate } from '../contract/entries/times';
import { UserError } from '../contract/errors';
import { DAY, HOUR, MINUTE, SECOND } from '../contract/time';

/** How far a zone's clocks are ahead of UTC at an instant, in microseconds. */
export function zoneOffset(zone: string, time: number): number {
  const minutes = zone === 'UTC' ? 0 : tzOffset(zone, new Date(time / 1000));
  if (Number.isNaN(minutes)) throw new UserError('not-a-zone', { zone });
  return Math.round(minutes * 60) * SECOND;
}

export const isZone = (zone: string): boolean => !Number.isNaN(tzOffset(zone, new Date(0)));

/** The instant at which a zone's clocks show this reading; the earlier one when they show it twice. */
export function fromWallClock(zone: string, wall: number): number {
  const before = wall - zoneOffset(zone, wall - DAY);
  if (before + zoneOffset(zone, before) === wall) return before;
  const after = wall - zoneOffset(zone, wall + DAY);
  return after + zoneOffset(zone, after) === wall ? after : before;
}

/** Returns a function from instants to a zone's clock readings, which is quick when called in time order. */
export function wallClock(zone: string): (time: number) => number {
  let [from, until, offset] = [0, 0, 0];
  return (time) => {
    if (time < from || time >= until) {
      from = Math.floor(time / MINUTE) * MINUTE;
      offset = zoneOffset(zone, from);
      // Clocks never change twice in a week, so an offset that holds at both ends holds between them.
      const span = [7 * DAY, DAY, HOUR].find((span) => zoneOffset(zone, from + span) === offset);
      until = from + (span ?? MINUTE);
    }
    return time + offset;
  };
}

/** Returns a function from a zone's clock readings to their offsets: none in a skipped hour, two in a repeated one. */
export function offsetsIn(zone: string): (wall: number) => number[] {
  let [from, until, offsets] = [0, 0, [0]];
  return (wall) => {
    if (wall < from || wall >= until) {
      const around = [zoneOffset(zone, wall - 3 * DAY), zoneOffset(zone, wall + 3 * DAY)];
      const span = around[0] === around[1] ? DAY : 15 * MINUTE;
      from = Math.floor(wall / span) * span;
      until = from + span;
      offsets = span === DAY ? [around[0]] : around.filter((offset) => zoneOffset(zone, wall - offset) === offset);
    }
    return offsets;
  };
}

/** "HH:MM" as microseconds after midnight. */
export function clockTime(text: string): number {
  return Number(text.slice(0, 2)) * HOUR + Number(text.slice(3)) * MINUTE;
}

/** "+09:00", which serves as the name of a zone whose clocks never change. */
export function offsetName(offset: number): string {
  const minutes = Math.round(Math.abs(offset) / MINUTE);
  const digits = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0'));
  return `${offset < 0 ? '-' : '+'}${digits.join(':')}`;
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(\.\d+)?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;

/** Reads an ISO 8601 date or time to the microsecond, which `Date` cannot; or one as a user may type it. */
export function parseTime(text: string, zone = 'UTC'): number {
  const [, date, minute = '00:00', second = '00', fraction = '0', offset] =
    ISO_TIME.exec(text.trim()) ?? ISO_TIME.exec(readDate(text)) ?? [];
  const whole = new Date(`${date}T${minute}:${second}Z`);
  // Date rolls 30 February over into March.
  if (whole.getUTCDate() !== Number(date?.slice(8))) {
    throw new UserError('not-a-time', { text });
  }
  const wall = whole.getTime() * 1000 + Math.round(Number(fraction) * SECOND);
  if (!offset) return fromWallClock(zone, wall);
  if (offset === 'Z') return wall;
  const ahead = clockTime(`${offset.slice(1, 3)}:${offset.length > 3 ? offset.slice(-2) : '00'}`);
  return offset[0] === '+' ? wall - ahead : wall + ahead;
}
