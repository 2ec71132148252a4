import type { EntryMessages } from '../../contract/messages/entries';
import type { Wording } from './wording';

const either = (readings: string[]): string => `${readings.slice(0, -1).join(', ')} or ${readings.at(-1)}`;

export const ENTRIES: Wording<EntryMessages> = {
  'entry-refused': ({ expects, fraction }) => `Must be ${expects}${fraction ? ', which may be typed in % or bp' : ''}.`,
  'setting-unread': ({ key, cause }) => `In the setting ${key}, ${cause}`,
  'number-ambiguous': ({ text, readings }) =>
    `"${text}" is ambiguous, since a ${text.includes(',') ? 'comma' : 'point'} may mark thousands or decimals. Write ${either(readings)}.`,
  'not-a-fraction': ({ text }) => `"${text}" is a fraction of something, and this value is not. Give a plain number.`,
  'list-ambiguous': ({ text }) =>
    `"${text}" is ambiguous, since a comma may be inside a number or between two. Put semicolons between the numbers.`,
  'bad-time-of-day': ({ text }) => `"${text}" is not a time of day. Write it as 17:00 or 5pm.`,
  'time-ambiguous': ({ text, readings }) =>
    `"${text}" is ambiguous, since it may be before or after noon. Write ${either(readings)}.`,
  'bad-hours': ({ text }) =>
    `"${text}" is not a day's trading hours. Write them as 9:30-16:00, or two sessions as 9:00-11:30, 12:30-15:30.`,
  'sessions-overlap': ({ text }) =>
    `The sessions "${text}" overlap, or take more than a day. List them in the order in which they trade.`,
  'date-ambiguous': ({ text, readings }) =>
    `"${text}" is ambiguous, since the day or the month may come first. Write ${either(readings)}.`,
  'not-a-zone': ({ zone }) =>
    `"${zone}" is not a time zone. Use a name such as America/New_York, or an offset such as UTC+3.`,
  'zone-ambiguous': ({ text, readings }) =>
    `"${text}" is ambiguous, since it is said of clocks that differ for some or all of the year. Write ${either(readings)}.`,
  'bad-queue-address': ({ problem }) =>
    ({
      form: "A queue's address is written redis://:PASSWORD@HOST:PORT, or with rediss:// for TLS.",
      escape: "In a queue's password, write / as %2F, ? as %3F, # as %23 and % as %25.",
      option: "The only option of a queue's address is ?ca=FILE, with rediss://.",
    })[problem],
};
