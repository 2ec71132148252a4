// Which column is which: from the user's word first, then from names, then from what the columns hold.
import { UserError } from '../../contract/errors';
import { columnRole, type ColumnRole, type DecimalMark, type ReadingOptions } from '../../contract/importing';
import { isDateText } from '../2-decode/dates';
import { isMissing, isNumber, parseNumber, parseSide } from '../2-decode/numbers';
import type { Cell } from '../2-decode/table';
import { dateFormOf } from '../2-decode/time-forms';
import { TIME_PARTS } from '../2-decode/time-parts';
import type { TimeColumns } from '../2-decode/time-reader';
import { fractionOf, lowest } from '../shared/statistics';
import { isBookkeeping, isDerived, isKnownName, isNoPrice, type NamedRole, rank, words } from './column-names';
import { findPrices, isCounter, isTurnover, roughness } from './column-shapes';
import { type Header, listColumns } from './header';
import { findTimeColumns } from './time-columns';

interface RowOrder {
  newestFirst: boolean;
  /** Some rows have the same time, as only trades do. */
  sharesTimes: boolean;
}

/** Gives the columns of one table their roles, a kind at a time. */
export class Roles {
  private readonly roles: (ColumnRole | undefined)[];
  /** The sampled cells of each column that hold something. */
  private readonly cells: Cell[][];

  constructor(
    private readonly file: string,
    private readonly header: Header,
    { column = [], symbol }: ReadingOptions,
  ) {
    const { names, sample, others } = header;
    this.roles = names.map(() => undefined);
    this.cells = names.map((_, index) => sample.map((row) => row[index] ?? '').filter((cell) => !isMissing(cell)));
    // Several symbols may stand side by side, each named in a header row.
    const symbols = others.find((row) => symbol && row.includes(symbol)) ?? [];
    symbols.forEach((other, index) => index > 0 && other && other !== symbol && this.give(index, 'ignore'));
    for (const choice of column) this.obey(choice);
  }

  /** Every column's role so far. */
  get all(): ColumnRole[] {
    return this.roles.map((role) => role ?? 'ignore');
  }

  private obey(choice: string): void {
    const [, left, wanted = ''] = /^(\w+)=(.+)$/.exec(choice) ?? [];
    const role = columnRole.safeParse(left).data;
    if (!role) throw new UserError('bad-column-choice', { choice });
    const { names } = this.header;
    const named = names.includes(wanted)
      ? names.indexOf(wanted)
      : names.findIndex((name) => words(name) === words(wanted));
    const index = /^\d+$/.test(wanted) ? Number(wanted) - 1 : named;
    if (!(index in names))
      throw new UserError('no-such-column', { file: this.file, wanted, columns: listColumns(this.header) });
    if (this.has(role) && role !== 'extra' && role !== 'ignore') throw new UserError('role-given-twice', { role });
    this.give(index, role);
  }

  private has = (role: ColumnRole): boolean => this.roles.includes(role);
  private free = (): number[] => [...this.roles.keys()].filter((index) => !this.roles[index]);
  private rank = (index: number, role: NamedRole): number => rank(this.header.names[index], role);
  private isNumeric = (index: number): boolean => fractionOf(this.cells[index], isNumber) > 0.5;

  private give(index: number | undefined, role: ColumnRole): void {
    if (index !== undefined && index in this.roles) this.roles[index] = role;
  }

  findTimes(): TimeColumns {
    const { others, ...times } = findTimeColumns(this.file, this.header, this.cells, this.roles);
    for (const index of others) this.give(index, 'ignore');
    this.give(times.date.index, 'date');
    this.give(times.clock?.index, 'time');
    for (const [part, index] of Object.entries(times.parts ?? {})) this.give(index, part as ColumnRole);
    const unused = TIME_PARTS.find((part) => this.has(part) && times.parts?.[part] === undefined);
    if (unused) throw new UserError('lone-time-part', { file: this.file, part: unused });
    return times;
  }

  /** The columns that show which decimal mark the table uses. */
  numericColumns(): number[] {
    const isValue = (index: number): boolean =>
      !['date', 'time', ...TIME_PARTS, 'ignore'].includes(this.roles[index] ?? '');
    return [...this.roles.keys()].filter((index) => isValue(index) && this.isNumeric(index));
  }

  /** @param isSeries whether it holds no prices; if that is not known, its names and values tell */
  findValues(marks: DecimalMark[], order: RowOrder, isSeries?: boolean): void {
    const { names, sample } = this.header;
    const values = names.map((_, index) => sample.map((row) => parseNumber(row[index] ?? '', marks[index])));
    this.findLabels();
    if ((isSeries ?? this.looksLikeSeries(values)) && this.findSeries()) return;
    this.findPricesByName(values);
    if (!this.has('close') && !this.has('price')) this.findPricesByShape(values, order);
    else this.findFourthPrice(values);
    const hasRange = (['open', 'high', 'low'] as const).some(this.has);
    if (hasRange && !this.has('close')) this.give(this.roles.indexOf('price'), 'close');
    const price = this.roles.indexOf(this.has('close') ? 'close' : 'price');
    if (price < 0) throw new UserError('no-price-column', { file: this.file, columns: listColumns(this.header) });
    if (!this.has('volume')) this.findVolume(values, price);

    for (const index of this.free()) {
      const name = names[index];
      const isFiller = name === '' && (!this.has('close') || index < price || new Set(this.cells[index]).size < 2);
      const isTime = name === '' && dateFormOf(this.cells[index], false) === 'epoch' && isCounter(values[index]);
      // An indicator may be empty for longer than the sample.
      const mayBeNumeric = this.isNumeric(index) || this.cells[index].length === 0;
      this.give(index, mayBeNumeric && !isFiller && !isTime && !isBookkeeping(name) ? 'extra' : 'ignore');
    }
  }

  private valueColumns = (): number[] =>
    this.free().filter((index) => this.isNumeric(index) && !isBookkeeping(this.header.names[index]));

  private looksLikeSeries(values: number[][]): boolean {
    const columns = this.valueColumns();
    const mayHavePrices = (['open', 'high', 'low', 'close', 'price', 'adjustedClose'] as const).some(
      (role) => this.has(role) || columns.some((index) => this.rank(index, role) < Infinity),
    );
    if (mayHavePrices || columns.length > 3) return false;
    const isSigned = columns.length === 1 && fractionOf(values[columns[0]], (value) => value < 0) > 0.02;
    return isSigned || columns.some((index) => isNoPrice(this.header.names[index]));
  }

  /** A series has only extra columns. False if there are none. */
  private findSeries(): boolean {
    if (this.has('close') || this.has('price')) return false;
    for (const index of this.valueColumns()) this.give(index, 'extra');
    return this.has('extra');
  }

  private findLabels(): void {
    const isUnnamed = (index: number): boolean => this.header.names[index] === '';
    const texts = this.free().filter((index) => this.cells[index].length > 0 && !this.isNumeric(index));
    const sides = texts.filter((index) => fractionOf(this.cells[index], (cell) => parseSide(cell) !== 0) > 0.5);
    if (!this.has('side'))
      this.give(
        sides.find((index) => isUnnamed(index) || this.rank(index, 'side') < Infinity),
        'side',
      );
    if (this.has('symbol')) return;
    const leads = texts.includes(0) && isUnnamed(0) && !sides.includes(0) && !isDateText(String(this.cells[0][0]));
    this.give(lowest(this.free(), (index) => this.rank(index, 'symbol')) ?? (leads ? 0 : undefined), 'symbol');
  }

  private findPricesByName(values: number[][]): void {
    // Where there are only quotes, MetaTrader writes a last price of 0.
    const hasBid = this.header.names.some((name) => words(name) === 'bid');
    const isUnused = (index: number): boolean => hasBid && !values[index].some((value) => value > 0);
    const named = (role: NamedRole): void => {
      if (this.has(role)) return;
      const usable = this.free().filter(
        (index) => !isUnused(index) && (this.isNumeric(index) || (this.cells[index].length === 0 && role === 'close')),
      );
      const best = lowest(usable, (index) => this.rank(index, role));
      const tied = usable.filter((index) => best !== undefined && this.rank(index, role) === this.rank(best, role));
      if (tied.length > 1 && (role === 'close' || role === 'price'))
        throw new UserError('several-price-columns', {
          file: this.file,
          role,
          numbers: tied.map((index) => index + 1),
        });
      this.give(best, role);
    };
    for (const role of ['adjustedClose', 'open', 'high', 'low'] as const) named(role);
    if (!this.has('price')) named('close');
    if (!this.has('close')) named('price');
    const adjusted = this.roles.indexOf('adjustedClose');
    if (!this.has('close') && !this.has('price')) this.give(adjusted, 'close');
  }

  private findPricesByShape(values: number[][], { newestFirst, sharesTimes }: RowOrder): void {
    const usable = this.free().filter((index) => this.isNumeric(index) && this.rank(index, 'volume') === Infinity);
    const known = (['open', 'high', 'low'] as const).filter(this.has).map((role) => this.roles.indexOf(role));
    const found = findPrices(
      [...known, ...usable].sort((a, b) => a - b),
      values,
      newestFirst,
    );
    if (found && known.every((index) => Object.values(found).includes(index))) {
      for (const role of ['open', 'high', 'low', 'close'] as const) if (!this.has(role)) this.give(found[role], role);
    } else if (known.length === 0) {
      const isUnnamed = this.header.row < 0 || this.header.names.every((name) => name === '');
      const prices = usable.filter(
        (index) => !isBookkeeping(this.header.names[index]) && !isCounter(values[index], true),
      );
      // A price moves little from row to row, and an amount a lot. Among named columns that is too little to go on.
      const calm = prices.filter((index) => roughness(values[index]) < 0.1 && roughness(values[index]) > 0);
      // Three calm columns are a damaged bar, unless they are a trade with its bid and ask.
      if (calm.length < (sharesTimes ? 4 : 3) && (isUnnamed || prices.length === 1))
        this.give(calm[0] ?? prices[0], 'price');
    }
  }

  /** Where three of a bar's prices have known names, an unknown name beside them may be the fourth. */
  private findFourthPrice(values: number[][]): void {
    const known = this.roles.flatMap((role, index) =>
      /^(?:open|high|low|close|price)$/.test(role ?? '') ? [index] : [],
    );
    const missing = (['open', 'high', 'low'] as const).filter((role) => !this.has(role));
    if (missing.length !== 1) return;
    const fits = (index: number): boolean => {
      const name = this.header.names[index];
      if (isKnownName(name) || isDerived(name) || !known.some((other) => Math.abs(other - index) === 1)) return false;
      const found = findPrices(
        [...known, index].sort((a, b) => a - b),
        values,
        false,
      );
      return (
        found !== null &&
        (missing[0] === 'open' ? found.high !== index && found.low !== index : found[missing[0]] === index)
      );
    };
    this.give(this.free().find(fits), missing[0]);
  }

  private findVolume(values: number[][], price: number): void {
    const numeric = this.free().filter(this.isNumeric);
    const named = numeric.filter((index) => this.rank(index, 'volume') < Infinity);
    if (named.length > 0) {
      const isInMoney = (index: number): boolean =>
        named.some((other) => isTurnover(values[index], values[other], values[price]));
      const isEmpty = (index: number): boolean => !values[index].some(Boolean);
      const doubt = (index: number): number => 2000 * Number(isEmpty(index)) + 1000 * Number(isInMoney(index));
      return this.give(
        lowest(named, (index) => doubt(index) + this.rank(index, 'volume')),
        'volume',
      );
    }
    // With no name to go by, it is the first number after the prices that is not one more price.
    const isPrice = (index: number): boolean =>
      fractionOf(values[index], (value, row) => Math.abs(value / values[price][row] - 1) < 0.1) > 0.8 ||
      (this.has('close') &&
        roughness(values[index].map((value, row) => value / values[price][row])) < 0.002 &&
        new Set(values[index]).size > 2);
    const unnamed = numeric.filter(
      (index) => this.header.names[index] === '' && !isCounter(values[index], true) && !isPrice(index),
    );
    const after = unnamed.filter((index) => index > price);
    // A turnover further on shows which it is, and a bar's volume is never below zero.
    const hasTurnover = (index: number): boolean =>
      after.some((other) => other > index && isTurnover(values[other], values[index], values[price]));
    const isAmount = (index: number): boolean =>
      this.has('price') || fractionOf(values[index], (value) => value < 0) < 0.1;
    const isRough = (index: number): boolean => roughness(values[index]) > (this.has('price') ? 0 : 0.1);
    const before = unnamed.filter((index) => index < price && (this.has('price') || this.header.row < 0));
    this.give(
      (this.has('close') ? after.find(hasTurnover) : undefined) ?? after.find(isAmount) ?? before.findLast(isRough),
      'volume',
    );
  }
}
