// Which column is which: from the user's word first, then from names, then from what the columns hold.
import { UserError } from '../../contract/errors';
import { columnRole, type ColumnJoin, type ColumnRole, type ReadingOptions } from '../../contract/importing';
import { isDateText } from '../2-decode/dates';
import { isNumber, type NumberForm, parseNumber, parseSide } from '../2-decode/numbers';
import type { Cell } from '../2-decode/table';
import { dateFormOf } from '../2-decode/time-forms';
import { TIME_PARTS } from '../2-decode/time-parts';
import type { TimeColumns } from '../2-decode/time-reader';
import { fractionOf, lowest } from '../shared/statistics';
import {
  isBookkeeping,
  isDerived,
  isKnownName,
  isMoneyName,
  isNoPrice,
  isSettlement,
  type NamedRole,
  rank,
  VOLUME_PARTS,
  words,
} from './column-names';
import { BAR_PRICES, findPrices, isCounter, isNear, isTurnover, roughness } from './column-shapes';
import { columnLabel, columnNamed, filledCells, type Header, listColumns } from './header';
import { sideOf } from './quotes';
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
  /** What the user said of extra columns. */
  readonly joins = new Map<number, ColumnJoin>();
  /** The header's names did not tell the prices. */
  private hasUnknownNames = false;

  constructor(
    private readonly file: string,
    private readonly header: Header,
    { column = [], symbol }: ReadingOptions,
  ) {
    const { names, others } = header;
    this.roles = names.map(() => undefined);
    this.cells = names.map((_, index) => filledCells(header, index));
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
    const index = columnNamed(this.file, this.header, wanted);
    if (this.has(role) && !['volume', 'extra', 'ignore'].includes(role))
      throw new UserError('role-given-twice', { role });
    const isJoin = role === 'sum' || role === 'last';
    if (isJoin) this.joins.set(index, role);
    this.give(index, isJoin ? 'extra' : role);
  }

  private has = (role: ColumnRole): boolean => this.roles.includes(role);
  private free = (): number[] => [...this.roles.keys()].filter((index) => !this.roles[index]);
  private rank = (index: number, role: NamedRole): number => rank(this.header.names[index], role);
  private isNumeric = (index: number): boolean => fractionOf(this.cells[index], isNumber) > 0.5;

  private isVolumePart = (index: number): boolean =>
    VOLUME_PARTS.flat().some((name) => name.test(words(this.header.names[index])));

  private isUnknown = (index: number): boolean => {
    const name = this.header.names[index];
    return !isKnownName(name) && !isDerived(name) && !isBookkeeping(name);
  };

  /** With no header, the usual order of columns settles what their values do not. */
  private get isUnnamed(): boolean {
    return this.header.names.every((name) => name === '');
  }

  private ask(roles: ColumnRole[], indexes: number[]): never {
    const columns = indexes.map((index) => columnLabel(this.header, index));
    throw new UserError('columns-unclear', { file: this.file, roles, columns });
  }

  /** Passed over in silence, a column of numbers in an unknown notation would leave its place to another. */
  private refuseUnreadable(isWanted: (index: number) => boolean): void {
    const hasDigits = (index: number): boolean => fractionOf(this.cells[index], (cell) => /\d/.test(`${cell}`)) > 0.5;
    const index = this.free().find((index) => isWanted(index) && !this.isNumeric(index) && hasDigits(index));
    if (index === undefined) return;
    const cell = String(this.cells[index].find((cell) => !isNumber(cell))).slice(0, 40);
    throw new UserError('not-a-number', {
      file: this.file,
      cell,
      column: columnLabel(this.header, index),
      number: index + 1,
    });
  }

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
  findValues(marks: NumberForm[], order: RowOrder, isSeries?: boolean): void {
    const { names, sample } = this.header;
    const values = names.map((_, index) => sample.map((row) => parseNumber(row[index] ?? '', marks[index])));
    this.findLabels();
    if ((isSeries ?? this.looksLikeSeries(values)) && this.findSeries()) return;
    this.findPricesByName(values);
    if (!this.has('close') && !this.has('price')) this.findPricesByShape(values, order);
    else this.findOtherPrices(values, order);
    const hasRange = (['open', 'high', 'low'] as const).some(this.has);
    if (hasRange && !this.has('close')) this.takePriceAsClose(values);
    const price = this.roles.indexOf(this.has('close') ? 'close' : 'price');
    if (price < 0) throw new UserError('no-price-column', { file: this.file, columns: listColumns(this.header) });
    if (!this.has('volume') && !this.findVolumeInParts(values, price)) this.findVolume(values, price);

    for (const index of this.free()) {
      const name = names[index];
      const isFiller = name === '' && (!this.has('close') || index < price || new Set(this.cells[index]).size < 2);
      const isTime = name === '' && dateFormOf(this.cells[index], false) === 'epoch' && isCounter(values[index]);
      // An indicator may be empty for longer than the sample.
      const mayBeNumeric = this.isNumeric(index) || this.cells[index].length === 0 || marks[index] === 'ratio';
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
      if (best === undefined && role !== 'price') this.refuseUnreadable((index) => this.rank(index, role) < 100);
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
    if (found && known.every((index) => BAR_PRICES.some((role) => found[role] === index))) {
      const missing = BAR_PRICES.filter((role) => !this.has(role));
      // A settlement or an average beside them could as well be the close.
      const rivals = usable.filter(
        (index) =>
          missing.some((role) => found[role] === index) ||
          (this.isUnknown(index) && isNear(values[index], values[found.close])),
      );
      const isOpen = rivals.length > missing.length || (!found.isShown && missing.includes('open'));
      if (isOpen && !this.isUnnamed) this.ask(missing, rivals);
      this.hasUnknownNames = !this.isUnnamed;
      for (const role of missing) this.give(found[role], role);
    } else if (known.length === 0) {
      const prices = usable.filter(
        (index) => !isBookkeeping(this.header.names[index]) && !isCounter(values[index], true),
      );
      // A price moves little from row to row, and an amount a lot. Among named columns that is too little to go on.
      const calm = prices.filter((index) => roughness(values[index]) < 0.1 && roughness(values[index]) > 0);
      if (calm.length === 0) this.refuseUnreadable((index) => /^\W?\d/.test(`${this.cells[index][0]}`));
      // Three calm columns are a damaged bar, unless they are a trade with its bid and ask.
      if (calm.length < (sharesTimes ? 4 : 3) && (this.isUnnamed || prices.length === 1))
        this.give(calm[0] ?? prices[0], 'price');
    }
  }

  /** Beside a close with a known name, unknown names may be the bar's other prices. */
  private findOtherPrices(values: number[][], { newestFirst, sharesTimes }: RowOrder): void {
    const known = this.roles.flatMap((role, index) =>
      /^(?:open|high|low|close|price)$/.test(role ?? '') ? [index] : [],
    );
    const missing = (['open', 'high', 'low'] as const).filter((role) => !this.has(role));
    if (missing.length === 0 || (missing.length > 1 && (sharesTimes || this.isUnnamed))) return;
    const close = this.roles.indexOf(this.has('close') ? 'close' : 'price');
    const unknown = this.free().filter((index) => this.isUnknown(index) && isNear(values[index], values[close]));
    const fits = unknown.flatMap((_, first) => {
      const run = unknown.slice(first, first + missing.length);
      if (run.length < missing.length || !run.some((index) => known.some((other) => Math.abs(other - index) === 1)))
        return [];
      const found = findPrices(
        [...known, ...run].sort((a, b) => a - b),
        values,
        newestFirst,
      );
      if (!found) return [];
      const open = found.open === close ? found.close : found.open;
      const fit = { ...found, open };
      // Bands round an average look like a bar, but for an open that does not follow the close before it.
      const isBar = missing.length < 3 || (found.isShown && found.close === close);
      return isBar && missing.every((role) => run.includes(fit[role])) ? fit : [];
    });
    if (fits.length === 0) return;
    if (!this.isUnnamed && (missing.length === 1 ? fits.length > 1 : unknown.length > missing.length))
      this.ask(missing, unknown);
    this.hasUnknownNames = missing.length > 1;
    for (const role of missing) this.give(fits[0][role], role);
  }

  private takePriceAsClose(values: number[][]): void {
    const price = this.roles.indexOf('price');
    const rivals = this.free().filter(
      (index) => price >= 0 && this.isUnknown(index) && isNear(values[index], values[price]),
    );
    if (rivals.length > 0 && isSettlement(this.header.names[price])) this.ask(['close'], [price, ...rivals]);
    this.give(price, 'close');
  }

  /** TradeStation has no volume in its bars, but that of rising and of falling trades. */
  private findVolumeInParts(values: number[][], price: number): boolean {
    const amounts = this.free().filter(
      (index) =>
        !values[index].some((value) => value < 0) &&
        values[index].some((value) => value > 1) &&
        !isNear(values[index], values[price]),
    );
    // Beside quotes, the volume at the bid is what is offered and not what was traded.
    const isQuoted = !this.has('close') || sideOf(this.header.names[price]) !== undefined;
    const named = (name: RegExp): number[] =>
      amounts.filter(
        (index) => name.test(words(this.header.names[index])) && !(isQuoted && sideOf(this.header.names[index])),
      );
    const parts = VOLUME_PARTS.map((pair) => pair.flatMap(named)).find(({ length }) => length === 2);
    if (!parts || this.free().some((index) => !this.isVolumePart(index) && this.rank(index, 'volume') < Infinity))
      return false;
    for (const index of parts) this.give(index, 'volume');
    return true;
  }

  /** Under an unknown name, it is the one amount that is not the turnover of another. */
  private findUnknownVolume(values: number[][], price: number): void {
    const amounts = this.free().filter(
      (index) =>
        this.isUnknown(index) &&
        values[index].every((value) => !(value < 0)) &&
        roughness(values[index]) > 0.1 &&
        roughness(values[index]) < Infinity &&
        !this.cells[index].some((cell) => `${cell}`.endsWith('%')),
    );
    const units = amounts.filter(
      (index) => !amounts.some((other) => isTurnover(values[index], values[other], values[price])),
    );
    if (units.length > 1) this.ask(['volume'], amounts);
    this.give(units[0], 'volume');
  }

  private findVolume(values: number[][], price: number): void {
    const numeric = this.free().filter(this.isNumeric);
    const named = numeric.filter((index) => this.rank(index, 'volume') < Infinity);
    if (named.length > 0) {
      const isTurnoverOf = (money: number, units: number): boolean =>
        isTurnover(values[money], values[units], values[price]);
      // The only known name may be the turnover's, which shows the column that it was made from.
      const money = named.filter((index) => isMoneyName(this.header.names[index]));
      const units = numeric.filter((index) => this.isUnknown(index) && money.some((one) => isTurnoverOf(one, index)));
      const choices = [...named, ...units];
      const isInMoney = (index: number): boolean => choices.some((other) => isTurnoverOf(index, other));
      const isEmpty = (index: number): boolean => !values[index].some(Boolean);
      const doubt = (index: number): number =>
        2000 * Number(isEmpty(index)) + 1000 * Number(isInMoney(index)) + 300 * Number(this.isVolumePart(index));
      return this.give(
        lowest(choices, (index) => doubt(index) + Math.min(600, this.rank(index, 'volume'))),
        'volume',
      );
    }
    this.refuseUnreadable((index) => this.rank(index, 'volume') < 100);
    if (this.hasUnknownNames) return this.findUnknownVolume(values, price);
    // With no name to go by, it is the first number after the prices that is not one more price.
    const isPrice = (index: number): boolean =>
      isNear(values[index], values[price]) ||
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
