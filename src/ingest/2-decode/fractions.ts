// Prices in fractions of a point, as bonds and grains are quoted.

/**
 * 110'215 and 110-215 are 110 + 21.5/32, as futures are written. Dealers in cash bonds count the third digit in
 * eighths of a 32nd, and write + for four of them. Grains have one digit, of eighths: 452'6. An s marks a settlement.
 */
export type FractionForm = '32nds' | '256ths' | '8ths';

const THIRTY_SECONDS =
  /^(\d{1,3})['’^:-]([0-2]?\d|3[01])(?:(?<=\d\d)['’]?(\d)|(\.\d+)| ?([+¼½¾⅛⅜⅝⅞])| ([1-7])\/([248]))?s?$/;
const EIGHTHS = /^(\d{1,4})['’^-]([0-7])s?$/;

/** A future's third digit is the first decimal of its eighths, so it is never 4 or 9. */
const THIRD_DIGITS = { '32nds': '01235678', '256ths': '01234567' };
const SIGNS: Record<string, number> = { '⅛': 1, '¼': 2, '⅜': 3, '+': 4, '½': 4, '⅝': 5, '¾': 6, '⅞': 7 };

/** NaN for any other text. */
export function parseFraction(text: string, form: FractionForm): number {
  const [, whole, count, third, decimals, sign, above, below] =
    (form === '8ths' ? EIGHTHS : THIRTY_SECONDS).exec(text) ?? [];
  if (form === '8ths') return Number(whole) + Number(count) / 8;
  const eighths = third
    ? THIRD_DIGITS[form].indexOf(third)
    : (SIGNS[sign] ?? 8 * (Number(decimals ?? above ?? 0) / Number(below ?? 1)));
  return eighths < 0 ? NaN : Number(whole) + (Number(count) + eighths / 8) / 32;
}

/** 12-24 and 2024-3 are months, so only the prices that bonds and grains have count as a sign. */
export const looksLikeFraction = (text: string): boolean =>
  /^(?:[5-9]\d|[1-9]\d\d|1[0-8]\d\d)\D/.test(text) && (THIRTY_SECONDS.test(text) || EIGHTHS.test(text));

/** The form that reads all of some cells, if any does. */
export function fractionFormOf(cells: string[]): FractionForm | undefined {
  const forms: FractionForm[] = cells.some((text) => /-\d\d[+4]$/.test(text)) ? ['256ths'] : ['8ths', '32nds'];
  return forms.find((form) => cells.every((text) => !Number.isNaN(parseFraction(text, form))));
}
