import type { DecimalMark } from '../../contract/importing';
import { type FractionForm, looksLikeFraction, parseFraction } from './fractions';
import type { Cell, Column } from './table';

/** A ratio is a split's, such as 5:4. */
export type NumberForm = DecimalMark | FractionForm | 'ratio';
export const isDecimalMark = (form: NumberForm): form is DecimalMark => form === 'point' || form === 'comma';

/** A number as a program writes it. */
export const PLAIN_NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

const MISSING = /^(?:|-+|–|—|\.|\?|nan|nat|null|none|nil|n\/?a|n\.a\.|<na>|[+-]?inf(?:inity)?|#\S+)$/i;
export const isMissing = (cell: Cell): boolean => typeof cell === 'string' && MISSING.test(cell);

const CURRENCY =
  /(?:US|HK|NZ|[ACRS])?\p{Sc}|(?<![a-z])(?:USDT?|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|RUB|PLN|SEK|NOK|DKK|kr|zł|руб|Rs)\.?(?![a-z])/giu;
// prettier-ignore
const SUFFIXES: Record<string, number> = {
  '': 0, '%': 0, k: 3, m: 6, mio: 6, b: 9, bn: 9, mrd: 9, t: 12, тыс: 3, млн: 6, млрд: 9, 万: 4, 萬: 4, 亿: 8, 億: 8,
};

/** Thousands come in threes, or in the twos of a lakh; anything else is not a group. */
const written = (group: string, mark: string): RegExp =>
  new RegExp(
    `^([+-]?) ?([1-9]\\d{0,2}(?:[${group} '’]\\d{2,3})*[${group} '’]\\d{3}|\\d*)(?:[${mark}](\\d*))?(?:e([+-]?\\d+))? ?([a-zа-я]*|[%万萬亿億])\\.?$`,
    'i',
  );
const WRITTEN = { point: written(',', '.'), comma: written('.', ',') };

/** As 52 3/8 or 110 21/32. */
function parseMixed(text: string): number {
  const [, whole, above, below] = /^(\d+)[ -](\d+(?:\.\d+)?)\/(2|4|8|16|32|64|128|256)$/.exec(text) ?? [];
  return Number(above) < Number(below) ? Number(whole) + Number(above) / Number(below) : NaN;
}

export const RATIO = /^([\d.]+)[ -]?(?::|\/|for)[ -]?([\d.]+)$/i;

/** NaN for a cell that is not a number. */
export function parseNumber(cell: Cell, mark: NumberForm): number {
  if (typeof cell === 'number') return cell;
  if (mark === 'ratio') {
    const [, above = cell.replace(',', '.'), below = 1] = RATIO.exec(cell) ?? [];
    return finite(parseNumber(above, 'point') / Number(below));
  }
  if (!isDecimalMark(mark)) return /^\d+$/.test(cell) ? Number(cell) : finite(parseFraction(cell, mark));
  if (mark === 'point' && PLAIN_NUMBER.test(cell)) return finite(parseFloat(cell));
  const text = cell.normalize('NFKC').replace(CURRENCY, '').replace('−', '-').trim();
  const [, sign, whole, fraction = '', exponent = '0', suffix] =
    WRITTEN[mark].exec(text.replace(/^\((.*)\)$/, '-$1')) ?? [];
  if (!whole && !fraction) return parseMixed(cell);
  // The suffix joins the exponent, because 83.86 * 1000 is not quite 83860.
  const power = Number(exponent) + SUFFIXES[suffix.toLowerCase()];
  return finite(Number(`${sign}${whole.replace(/\D/g, '')}.${fraction}e${power}`));
}

/** Also gives every NaN the same bits, which a dataset's hash depends on. */
const finite = (value: number): number => (Number.isFinite(value) ? value : NaN);

export const isNumber = (cell: Cell): boolean =>
  typeof cell === 'number' ||
  PLAIN_NUMBER.test(cell) ||
  !Number.isNaN(parseNumber(cell, 'point')) ||
  !Number.isNaN(parseNumber(cell, 'comma')) ||
  looksLikeFraction(cell);

/** A column that is numbers already is changed in place. */
export function numbersOf(column: Column, mark: NumberForm): Float64Array {
  if (Array.isArray(column)) {
    const values = new Float64Array(column.length);
    for (let row = 0; row < column.length; row++) values[row] = parseNumber(column[row], mark);
    return values;
  }
  const values = 'micros' in column ? column.micros : (column as Float64Array);
  for (let row = 0; row < values.length; row++) if (!Number.isFinite(values[row])) values[row] = NaN;
  return values;
}

/** The only mark that a cell can be read with; "either" where they give two numbers, as for 1,234. */
export function markShownBy(cell: Cell): DecimalMark | 'either' | null {
  if (typeof cell === 'number' || !/[.,]/.test(cell)) return null;
  if (/^\d+\.(?:\d\d?|\d{4,})$/.test(cell)) return 'point';
  const [point, comma] = [parseNumber(cell, 'point'), parseNumber(cell, 'comma')];
  if (Object.is(point, comma)) return null;
  if (Number.isNaN(point)) return 'comma';
  return Number.isNaN(comma) ? 'point' : 'either';
}

const SIDES = new Map([
  ...['buy', 'b', 'buyer', 'bought', 'купля', 'покупка'].map((word) => [word, 1] as const),
  ...['sell', 's', 'seller', 'sold', 'продажа'].map((word) => [word, -1] as const),
  // Where B is the bid's side, A is the ask's.
  ['a', -1],
  // Exchanges that give a flag say whether the buyer was the maker, in which case the seller took.
  ['true', -1],
  ['false', 1],
]);

/** 1 where the buyer took the trade, -1 where the seller did, else 0. */
export const parseSide = (cell: Cell): number =>
  typeof cell === 'number' ? 0 : (SIDES.get(cell) ?? SIDES.get(cell.toLowerCase()) ?? 0);
