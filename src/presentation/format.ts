// Numbers, plurals, lists and durations, as the window, the CLI, the reports and every message write them.
import { DAY, HOUR, MINUTE, SECOND } from '../contract/time';

type Format = (value: number) => string;

const MINUS = '−';

/** For a terminal, whose output scripts read: a hyphen for the minus sign. */
export const plainMinus = (text: string): string => text.replaceAll(MINUS, '-');

/** Digits in groups of three, a true minus sign, and no sign on a zero. */
function numberFormat(options: Intl.NumberFormatOptions): Format {
  // Making a format is slow: too slow for each tick of an axis, and for start-up.
  let format: Intl.NumberFormat | undefined;
  return (value) =>
    (format ??= new Intl.NumberFormat('en-US', { signDisplay: 'negative', ...options }))
      .format(value)
      .replace('-', MINUS);
}

function byDigits(options: (digits: number) => Intl.NumberFormatOptions) {
  const formats: Format[] = [];
  return (value: number, digits: number): string => (formats[digits] ??= numberFormat(options(digits)))(value);
}

/** "1,235": to the nearest whole number. */
export const grouped = numberFormat({ maximumFractionDigits: 0 });
/** "1,234.5678": as it was entered, without the noise of binary fractions. */
export const exact = numberFormat({ maximumFractionDigits: 20, maximumSignificantDigits: 15 });
/** "1,234.50": exactly this many decimals. */
export const fixed = byDigits((digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits }));
/** "1,234.5": at most this many decimals. */
export const rounded = byDigits((digits) => ({ maximumFractionDigits: digits }));
/** "1,230": at most this many significant digits. */
export const significant = byDigits((digits) => ({ maximumSignificantDigits: digits }));

const compactTo = byDigits((digits) => ({ notation: 'compact', maximumSignificantDigits: digits }));
/** "12.5K" */
export const compact = (value: number, digits = 3): string => compactTo(value, digits);

/** Rounded down, so that a figure which fails a test never prints as one that passes. */
export const floored = (value: number, digits: number): string =>
  fixed(Math.floor(value * 10 ** digits) / 10 ** digits, digits);

/** The ends of a Sharpe ratio's interval, wherever it is shown. Rounded down, so that 0.499 is seen to rule out 0.5. */
export const intervalEnds = ({ low, high }: { low: number; high: number }): string[] =>
  [low, high].map((end) => floored(end, 2));

/** Two decimals, or two significant digits under 0.1, since a coin may be worth 0.001. */
export const money: Format = (value) =>
  value !== 0 && Math.abs(value) < 0.1 ? significant(value, 2) : fixed(value, 2);

/** A fraction as "12.34%", or with at most this many decimals. */
export const percent = (fraction: number, decimals?: number): string =>
  `${decimals === undefined ? money(100 * fraction) : rounded(100 * fraction, decimals)}%`;

/** Rounded down, so that unfinished work never reads 100%. */
export const percentDone = (fraction: number): string => `${Math.floor(100 * fraction)}%`;

/** Three digits, for a number of any size, such as a network's input. */
export function brief(value: number): string {
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-4 || size >= 1e6)
    ? value.toExponential(1).replace(/^-/, MINUS)
    : significant(value, 3);
}

/** With a plus sign too, so that gain and loss never differ by colour alone. */
export const signed = (value: number, format: Format = money): string => (value > 0 ? '+' : '') + format(value);

const priceTo = byDigits((digits) => ({ minimumFractionDigits: 2, maximumFractionDigits: digits }));
/** With more decimals the smaller it is. */
export const formatPrice: Format = (value) =>
  priceTo(value, value !== 0 ? Math.min(12, Math.max(2, 5 - Math.floor(Math.log10(Math.abs(value))))) : 2);

/** With enough digits to check a profit by hand. */
export const formatUnits: Format = (value) => significant(value, 7);

/** The word that goes with a count: `plural(2, 'bar')`, `plural(2, 'is', 'are')`. */
export const plural = (count: number, one: string, many = `${one}s`): string => (count === 1 ? one : many);

/** "1 bar", "1,200 bars", "3 studies" */
export const counted = (count: number, one: string, many?: string): string =>
  `${rounded(count, 3)} ${plural(count, one, many)}`;

/** "a, b and c"; past `most` items, "a, b and 3 more". */
export function listed(items: readonly string[], most = Infinity, conjunction = 'and'): string {
  const shown = items.length > most ? [...items.slice(0, most), `${grouped(items.length - most)} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

/** `"a", "b", "c"`; past `most` names, `"a", "b", 3 more`. */
export const quoted = (names: readonly string[], most = 5): string =>
  [
    ...names.slice(0, most).map((name) => `"${name}"`),
    ...(names.length > most ? [`${grouped(names.length - most)} more`] : []),
  ].join(', ');

/** "45 s", "3 min 20 s", "2 h 5 min": how long work takes. */
export function duration(seconds: number): string {
  const whole = Math.ceil(seconds);
  if (whole < 60) return `${whole} s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes} min ${whole % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** An estimate of it, which deserves no more digits. */
export function roughDuration(seconds: number): string {
  if (seconds < 57) return `${Math.max(5, 5 * Math.round(seconds / 5))} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${grouped(seconds / 3600)} h`;
}

const TIME_UNITS = [
  ['day', DAY],
  ['hour', HOUR],
  ['minute', MINUTE],
] as const;

/** "3 days", "36 hours", "5 minutes": market time, in the largest unit of which there are two. */
export function timeSpan(microseconds: number, decimals = 0): string {
  const [unit, length] = TIME_UNITS.find(([, length]) => microseconds >= 2 * length) ?? ['second', SECOND];
  return counted(Number((microseconds / length).toFixed(decimals)), unit);
}

export const fileNameOf = (path: string): string => path.replace(/^.*[\\/]/, '');
