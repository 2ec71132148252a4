// Dates and times as people and programs write them.
import type { DateOrder } from '../../contract/importing';
import { DAY, HOUR, MINUTE, SECOND } from '../../contract/time';
import { PLAIN_NUMBER } from './numbers';

export interface Reading {
  /** What the clock showed, in microseconds. */
  wall: number;
  /** Microseconds ahead of UTC, or a zone's name; null if the text gave neither. */
  zone: number | string | null;
  /** The time of day as written, which may be 24:00; undefined for a date alone. */
  clock?: number;
}

/** No market data is older, or from further ahead. */
export const EARLIEST = Date.UTC(1700, 0) * 1000;
export const LATEST = Date.UTC(2200, 0) * 1000;

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'pl', 'ru', 'sv', 'tr'];
let monthNames: Map<string, number> | undefined;

function monthNumber(word: string): number {
  monthNames ??= new Map([
    ...LANGUAGES.toReversed().flatMap((language) =>
      (['long', 'short'] as const).flatMap((month) => {
        const format = new Intl.DateTimeFormat(language, { day: 'numeric', month, timeZone: 'UTC' });
        return Array.from({ length: 12 }, (_, index) => {
          const name = format.formatToParts(Date.UTC(2001, index)).find(({ type }) => type === 'month')?.value ?? '';
          return [name.toLowerCase().replace('.', ''), index + 1] as const;
        });
      }),
    ),
    ['mrz', 3],
    ['mär', 3],
  ]);
  return monthNames.get(word.toLowerCase()) ?? NaN;
}

let weekdayNames: Set<string> | undefined;

export function isWeekday(word: string): boolean {
  if (
    /^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?:星期|[周週])?[一二三四五六日天]|[月火水木金土日](?:曜日?)?|[월화수목금토일](?:요일)?)$/i.test(
      word,
    )
  )
    return true;
  weekdayNames ??= new Set(
    LANGUAGES.flatMap((language) =>
      (['long', 'short'] as const).flatMap((weekday) => {
        const format = new Intl.DateTimeFormat(language, { weekday, timeZone: 'UTC' });
        return Array.from(
          { length: 7 },
          (_, day) =>
            format
              .format(Date.UTC(2001, 0, day))
              .toLowerCase()
              .split(/[.-]/)[0],
        );
      }),
    ),
  );
  return weekdayNames.has(word.toLowerCase());
}

/** The last word is tried first, since "mar" is both a month and a weekday. */
function withoutWeekday(parts: string[]): string[] {
  if (parts.length !== 4 || parts.filter((part) => /\d/.test(part)).length < 2) return parts;
  const isName = (part: string): boolean => /\D/.test(part) && isWeekday(part);
  return isName(parts[3]) ? parts.slice(0, 3) : isName(parts[0]) ? parts.slice(1) : parts;
}

const [ROC_YEAR_0, BUDDHIST_LEAD] = [1911, 543];

/** A two-digit year is the latest that is not in the future. Thailand's 2567 is 2024. */
function fullYear(digits: string): number {
  if (digits.length !== 2) return digits.length === 4 ? Number(digits) - (/^25/.test(digits) ? BUDDHIST_LEAD : 0) : NaN;
  const year = 2000 + Number(digits);
  return year > new Date().getUTCFullYear() + 1 ? year - 100 : year;
}

function midnight(year: string, month: number, day: string): number {
  const date = new Date(Date.UTC(fullYear(year), month - 1, Number(day)));
  const time = date.getTime() * 1000;
  return date.getUTCMonth() === month - 1 && day.length <= 2 && time > EARLIEST && time < LATEST ? time : NaN;
}

/** The order matters only where the text leaves it open. NaN if it is no date. */
export function parseDate(text: string, order: DateOrder): number {
  const packed = /^(\d{4}|\d\d)(\d\d)(\d\d)$/.exec(text)?.slice(1);
  const plain = text.replace(
    /(?<=\d)(?:st|nd|rd|th)\b| de\b|-feira|(?<=\d)[年月日년월일]|民國| г\.?$|[(（](?=\p{L})|(?<=\p{L})[)）]/gu,
    ' ',
  );
  // A point and a comma together make a number, however much its parts resemble a date's. So does 25 3/16.
  if (/[^\p{L}\d ,./'-]|\d,\d+[.,]\d|\.\d+,\d|^-|^\d+ \d+\/\d+$/u.test(plain)) return NaN;
  const parts = packed ?? withoutWeekday(plain.match(/\d+|\p{L}+/gu) ?? []);
  if (parts.length === 2 && /^\d{4}-\d\d$/.test(text)) return midnight(parts[0], Number(parts[1]), '1');
  if (parts.length !== 3) return NaN;
  const [a, b, c] = parts;
  if (/\D/.test(a)) return midnight(c, monthNumber(a), b);
  if (order === 'roc' && a.length < 4)
    return /^\D*(?:1[0-4]\d|[1-9]\d)(?:[/年]|([.-])\d\d\1\d\d$)/.test(text)
      ? midnight(`${ROC_YEAR_0 + Number(a)}`, Number(b), c)
      : NaN;
  const yearFirst = a.length === 4 || (order === 'ymd' && c.length <= 2);
  if (/\D/.test(b)) return yearFirst ? midnight(a, monthNumber(b), c) : midnight(c, monthNumber(b), a);
  if (yearFirst) return midnight(a, Number(b), c);
  if (order === 'ymd') return NaN;
  return order === 'dmy' ? midnight(c, Number(b), a) : midnight(c, Number(a), b);
}

const CLOCK = /^(\d\d?)(?:[:.-](\d\d)(?:[:.-](\d\d)(?:[.,:](\d+))?)?)?(?:[\s-]?([ap])\.?m\.?)?$/i;
const PACKED_CLOCK = /^(\d\d)(\d\d)(?:(\d\d)[. ]?(\d+)?)?$/;

/** Rewrites 9時30分 as 9:30, and 下午 1:30 as 1:30 pm. */
function withPlainClock(text: string): string {
  if (!/[\u4e00-\ud7af]/.test(text)) return text;
  return text
    .replace(/(\d+)[時时시] ?(\d+)[分분](?: ?(\d+)[秒초])?/, (_, ...parts) =>
      [parts[0], parts[1], parts[2] ?? '0'].map((part) => part.padStart(2, '0')).join(':'),
    )
    .replace(
      /(?:(上午|午前|오전)|下午|午後|오후) ?([\d:]+)/,
      (_, morning, clock) => ` ${clock} ${morning ? 'am' : 'pm'}`,
    )
    .replace(/(?<=[日일)])(?=\d\d?:)/, ' ')
    .trim();
}

/** Microseconds after midnight, or NaN. */
export function parseClock(written: string): number {
  const text = withPlainClock(written);
  const match = CLOCK.exec(text) ?? PACKED_CLOCK.exec(text);
  if (!match) return NaN;
  const [, hours, minutes = '0', seconds = '0', fraction, half] = match;
  if (Number(minutes) > 59 || Number(seconds) > 60 || (half && Number(hours) > 12)) return NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const micros = fraction ? Math.round(Number(`.${fraction}e6`)) : 0;
  const time = hour * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND + micros;
  return time <= DAY ? time : NaN;
}

/** In hours. CST, IST and BST are left out: each names several zones. */
// prettier-ignore
const ABBREVIATIONS: Record<string, number | string> = {
  Z: 0, UTC: 0, GMT: 0, EST: -5, EDT: -4, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7,
  CET: 1, CEST: 2, EET: 2, EEST: 3, HKT: 8, SGT: 8, JST: 9, KST: 9, ET: 'America/New_York', MSK: 'Europe/Moscow',
};

/** Undefined for text that is no zone. */
export function parseZone(text: string): number | string | undefined {
  const [, sign, hours, minutes = '0'] = /^(?:UTC|GMT)? ?([+-])(\d\d?):?(\d\d)?(?: ?[A-Z]+| \(.*\))?$/.exec(text) ?? [];
  if (sign) return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  if (/^(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific|US|Etc)\/[\w/+-]+$/.test(text)) return text;
  const known = ABBREVIATIONS[text.toUpperCase()];
  return typeof known === 'number' ? known * HOUR : known;
}

const DATE_THEN_CLOCK =
  /^(.{6,}?)(?:T|_|(?<=\d)D|,? +(?:at )?)(\d\d?:\d\d(?::\d\d(?:[.,:]\d+)?)?(?:\s?[ap]\.?m\.?)?|\d\d?[ -]?[ap]m|\d\d[.-]\d\d[.-]\d\d|\d{6}(?:[. ]?\d+)?|(?<=\d{8}.|\d-\d\d-\d\d.)(?:\d{4}|\d\d(?:\.\d\d)?))(?![\d:]) *(.*)$/i;

/** The year before each of Japan's eras. */
const ERAS: Record<string, number> = { 令和: 2018, 平成: 1988, 昭和: 1925 };

/** Rewrites wide digits, Japan's eras, a weekday after 20240304, and Unix's "Mon Mar 4 09:30:00 UTC 2024". */
function withPlainDate(text: string): string {
  if (/^[\d :./-]*$/.test(text)) return text;
  return text
    .normalize('NFKC')
    .replace(/^(令和|平成|昭和) ?(\d+|元)/, (_, era, year) => `${ERAS[era] + (Number(year) || 1)}`)
    .replace(/^(\d{4})(\d\d)(\d\d)(?= ?\(?\p{L}+\)?$)/u, '$1-$2-$3')
    .replace(/^(\w{3} \w{3} +\d\d?)( [\d:]{8}(?: [A-Z]+)?)( \d{4})$/, '$1$3$2');
}

/** Returns a parser of a date with or without a time and a zone. It gives null for any other text. */
export function stampParser(order: DateOrder): (text: string) => Reading | null {
  // Thousands of rows in a run share a date.
  let [lastDate, day] = ['', NaN];
  return (written) => {
    const text = withPlainClock(withPlainDate(written));
    const [, date = text, clock, rest] = DATE_THEN_CLOCK.exec(text) ?? [];
    if (date !== lastDate) [lastDate, day] = [date, parseDate(date, order)];
    const sinceMidnight = clock ? parseClock(clock) : undefined;
    const wall = day + (sinceMidnight ?? 0);
    const zone = rest ? (parseZone(rest) ?? (isWeekday(rest.replace(/[(),]/g, '').trim()) ? null : undefined)) : null;
    return Number.isNaN(wall) || zone === undefined ? null : { wall, zone, clock: sinceMidnight };
  };
}

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd', 'roc'] as const;
const PARSERS = DATE_ORDERS.map(stampParser);

/** Whether text that is not a number is a date in some order. */
export const isDateText = (text: string): boolean =>
  text.length < 80 && !PLAIN_NUMBER.test(text) && PARSERS.some((parse) => parse(text));
