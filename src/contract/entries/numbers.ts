// Numbers as people type them. The window's fields and the command line's flags both read them here.
import { refusal } from './refusal';

export interface NumberKind {
  whole?: boolean;
  /** It may be given in per cent or basis points. */
  fraction?: boolean;
}

/** With full-width signs and every kind of dash made plain. */
export const plainText = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/[‐-―−]/g, '-')
    .trim();

/** Each as a power of ten. */
const UNITS: Record<string, number> = { '': 0, '%': -2, bp: -4, bps: -4, k: 3, m: 6 };
const NUMBER = /^([+-]?)(\d[\d.,'’_ ]*?|[.,]\d+)(?:e([+-]?\d{1,3}))? ?(%|bps?|k|m)?$/;
/** In threes, or in India's lakhs and crores. */
const GROUPED = /^[1-9]\d{0,2}([.,'’_ ])(?:\d{3}\1)*\d{3}$|^[1-9]\d?(?:,\d\d)+,\d{3}$/;

/** The digits with a decimal point and no grouping: none if they are no number, and two if they may be either of two. */
function readingsOf(digits: string, { whole, fraction }: NumberKind): string[] {
  const asGrouped = GROUPED.test(digits) ? [digits.replace(/\D/g, '')] : [];
  const [, before = digits, mark = '', after = ''] = /^(.*)([.,])(\d*)$/.exec(digits) ?? [];
  const isSound = /^\d*$/.test(before) || (mark && GROUPED.test(before) && !before.includes(mark));
  const asDecimal = isSound ? [`${before.replace(/\D/g, '')}.${after}`] : [];
  if (asGrouped.length + asDecimal.length < 2) return [...asGrouped, ...asDecimal];
  // One mark and three digits. A point is the decimal mark, but for the 100.000 that is a hundred thousand in much of Europe.
  if (mark === '.') return after === '000' && !fraction ? [...asGrouped, ...asDecimal] : asDecimal;
  // Nobody types a zero at the end of decimals.
  return whole || after.endsWith('0') ? asGrouped : [...asGrouped, ...asDecimal];
}

/** Undefined for text that is no number. It throws for one that may be meant in two ways, or has a unit that cannot apply. */
export function readNumber(given: string, kind: NumberKind = {}): number | undefined {
  const text = plainText(given);
  const [, sign, digits, exponent = '0', unit = ''] = NUMBER.exec(text.toLowerCase()) ?? [];
  if (digits === undefined) return undefined;
  // The unit moves the exponent, since 0.07 / 100 is not the number that 0.0007 is.
  const values = readingsOf(digits, kind).map((one) => Number(`${sign}${one}e${Number(exponent) + UNITS[unit]}`) + 0);
  if (values.length === 0 || !Number.isFinite(values[0])) return undefined;
  if (UNITS[unit] < 0 && !kind.fraction) throw refusal('not-a-fraction', { text });
  if (values.length === 1) return values[0];
  const readings = readingsOf(digits, kind).map((one) => `${sign}${Number(one)}${unit}`);
  throw refusal('number-ambiguous', { text, readings });
}

/** A number for a field to show, which `readNumber` reads back as it is. */
export function writeNumber(value: number): string {
  const text = value.toLocaleString('en-US', { maximumSignificantDigits: 17 });
  return /^-?\d+,\d\d[1-9]$/.test(text) ? String(value) : text;
}

/** The items of a list of numbers, in which a comma may also be a part of a number. Semicolons leave no doubt. */
export function numberItems(given: string, kind: NumberKind = {}): string[] {
  const text = plainText(given);
  const cutAt = (mark: RegExp): string[] => text.split(mark).map((item) => item.trim());
  if (text.includes(';')) return cutAt(/;/);
  const [atEvery, atSpaced] = [cutAt(/,/), cutAt(/,\s/)];
  // In 100,000 and 0,002 what follows the comma is not written as a number of its own would be.
  if (atEvery.some((item) => /^0\d/.test(item))) return atSpaced;
  const isNumber = (item: string): boolean => {
    const value = readNumber(item, kind);
    return value !== undefined && (!kind.whole || Number.isInteger(value));
  };
  if (atSpaced.length > 1 && atSpaced.length < atEvery.length && atSpaced.every(isNumber))
    throw refusal('list-ambiguous', { text });
  return atEvery;
}
