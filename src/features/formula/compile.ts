// A formula's tree to an indicator.
import { distance } from 'fastest-levenshtein';
import type { Dataset } from '../../contract/datasets';
import { hasCode } from '../../contract/errors';
import { FORMULA_LIMITS } from '../../contract/formulas';
import { type Message, message } from '../../contract/messages';
import { DAY } from '../../contract/time';
import { parseInterval } from '../../market/intervals';
import { BUILT_IN } from '../built-in';
import { column, type Indicator } from '../indicator';
import { FeatureStream } from '../stream';
import { acrossMembers } from './across';
import { asIndicator, binary, isOperator, type Operand } from './arithmetic';
import { BAR_NAMES, BASKET_FUNCTIONS, type Definition, FUNCTIONS, OTHER_NAMES } from './functions';
import { type Parameter, SIGNS, SPECIAL_FORMS, usageOf } from './functions';
import { joinedColumn } from './joined';
import { type Level, Levels } from './levels';
import { type BarLength, onLongerBars } from './longer-bars';
import { type Call, type Expression, mistakeIn, type Name, parseFormula, type Span } from './parse';

/** What a formula is checked against. What is left out is not checked. */
export interface Scope {
  /** The dataset's extra columns. */
  columns?: string[];
  interval?: number | null;
  hasVolume?: boolean;
  isBasket?: boolean;
  /** Those that `of` may name. */
  datasets?: Map<string, Scope>;
}

export const scopeOf = ({ columns, interval, first, joins, members }: Dataset): Scope => ({
  datasets: joins && new Map(joins.map(({ alias, columns }) => [alias, { columns }])),
  columns,
  interval,
  hasVolume: (members ?? [{ first }]).every((own) => own.first.volume !== null),
  isBasket: members !== undefined,
});

export function nearestName(name: string, known: string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const other = OTHER_NAMES.get(name.toLowerCase());
  if (other && known.includes(other)) return other;
  const letters = (text: string): string => [...plain(text)].sort().join('');
  // Two letters that changed places are one slip.
  const slips = (one: string): number =>
    Math.min(distance(plain(name), plain(one)), letters(name) === letters(one) ? 0.9 : Infinity);
  const [best] = known.map((one) => ({ one, slips: slips(one) })).sort((a, b) => a.slips - b.slips);
  if (best && best.slips <= Math.max(1, name.length / 3)) return best.one;
  return name.length > 2 ? known.find((one) => plain(one).startsWith(plain(name))) : undefined;
}

const isBuiltIn = (name: string): boolean => BAR_NAMES.has(name) || BUILT_IN.has(name) || FUNCTIONS.has(name);

const quotedColumn = (name: string): string => `column("${name.replace(/["\\]/g, '\\$&')}")`;

/** How a formula names an extra column. */
export const columnInFormula = (name: string): string =>
  /^(?!(?:true|false|not|and|or)$)[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !isBuiltIn(name) ? name : quotedColumn(name);

function lengthOf(text: string): BarLength | null {
  const [, count, unit] = /^([1-9]\d{0,2}) ?(mo|y)$/.exec(text) ?? [];
  const months = Number(count) * (unit === 'y' ? 12 : 1);
  try {
    const interval = months ? months * 30 * DAY : parseInterval(text);
    return interval && interval <= 36_500 * DAY ? { interval, months: months || undefined } : null;
  } catch (error) {
    if (hasCode(error, 'bad-interval')) return null;
    throw error;
  }
}

class Compiler {
  /** Columns that were named as something built in is. */
  private readonly shadowing: Name[] = [];
  private readonly levels = new Levels();
  private isJoining = false;
  /** How many calls of `on` are open. */
  private resamplings = 0;

  /** @param columnsFirst whether a column hides a built-in name, as it does in what a user has just typed */
  constructor(
    private readonly formula: string,
    private readonly columnsFirst: boolean,
  ) {}

  compile(scope: Scope, level: Level = 'printed'): Indicator {
    const tree = parseFormula(this.formula);
    const compiled = asIndicator(this.levels.at(level, this.operand(tree, scope)));
    this.checkMemory(tree, compiled);
    return compiled;
  }

  /** Some of the text, written so that it means the same on any dataset. */
  settled({ start, end }: Span = { start: 0, end: this.formula.length }): string {
    const within = this.shadowing.filter(({ head }) => head.start >= start && head.end <= end);
    return within.reduceRight(
      (text, { name, head }) => text.slice(0, head.start - start) + quotedColumn(name) + text.slice(head.end - start),
      this.formula.slice(start, end),
    );
  }

  private fail(at: Span, mistake: Message, nearest?: string): never {
    throw mistakeIn(this.formula, at, mistake, nearest);
  }

  private checkMemory(at: Span, compiled: Indicator): void {
    if (FeatureStream.memoryOf([compiled]) > FORMULA_LIMITS.memory) this.fail(at, message('formula-too-large'));
  }

  private operand(node: Expression, scope: Scope): Operand {
    if (node.kind === 'number') return node.value;
    if (node.kind === 'name') return this.name(node, scope);
    if (node.kind === 'call') return this.call(node, scope);
    return this.fail(
      node,
      message('formula-stray-text', { usage: quotedColumn(node.value) }),
      quotedColumn(node.value),
    );
  }

  private name(node: Name, scope: Scope): Indicator {
    const { name, head } = node;
    const { columns } = scope;
    // A column cannot hide the bar's own prices.
    const hides = this.columnsFirst && columns?.includes(name) && !/^(?:open|high|low|close|volume)$/.test(name);
    if (hides && isBuiltIn(name)) this.shadowing.push(node);
    if (hides) return column(name);

    const feature = BAR_NAMES.has(name) ? undefined : BUILT_IN.get(name);
    if (feature) return this.withColumns(feature, head, scope);
    const definition = BAR_NAMES.get(name) ?? FUNCTIONS.get(name);
    if (definition) return this.apply({ ...node, kind: 'call', args: [] }, definition, scope);
    if (!columns || columns.includes(name)) return column(name);

    const found = nearestName(name, [...BAR_NAMES.keys(), ...columns, ...BUILT_IN.keys(), ...FUNCTIONS.keys()]);
    const nearest = found && columns.includes(found) ? columnInFormula(found) : found;
    return this.fail(head, message('formula-unknown-name', { name, nearest, columns }), nearest);
  }

  private withColumns(reader: Indicator, at: Span, { columns }: Scope): Indicator {
    const name = reader.columns.find((needed) => columns && !columns.includes(needed));
    if (name === undefined || !columns) return reader;
    const found = nearestName(name, columns);
    const nearest = found && columnInFormula(found);
    return this.fail(at, message('formula-unknown-column', { name, nearest, columns }), nearest);
  }

  private call(node: Call, scope: Scope): Operand {
    const { name, head, args } = node;
    const isNegation = name === '-' && args.length === 1;
    if (isOperator(name) && (isNegation || args.length >= 2)) {
      return [...(isNegation ? [0] : []), ...args.map((arg) => this.operand(arg, scope))].reduce((left, right) =>
        this.levels.call(name, [left, right], ([a, b]) => binary(name, a, b)),
      );
    }
    if (Object.hasOwn(SPECIAL_FORMS, name)) return this.special(node, name as keyof typeof SPECIAL_FORMS, scope);
    const definition = FUNCTIONS.get(name) ?? SIGNS.get(name) ?? (args.length === 0 ? BAR_NAMES.get(name) : undefined);
    if (definition) return this.apply(node, definition, scope);

    if (Object.hasOwn(BASKET_FUNCTIONS, name)) return this.across(node, name as keyof typeof BASKET_FUNCTIONS, scope);
    if (isBuiltIn(name) || scope.columns?.includes(name)) this.fail(head, message('formula-not-a-function', { name }));
    const nearest = nearestName(name, [
      ...FUNCTIONS.keys(),
      ...Object.keys({ ...SPECIAL_FORMS, ...(scope.isBasket && BASKET_FUNCTIONS) }),
    ]);
    return this.fail(head, message('formula-unknown-function', { name, nearest }), nearest);
  }

  private apply(node: Call, definition: Definition, scope: Scope): Indicator {
    const { name, head, args } = node;
    const { parameters, needsVolume, build } = definition;
    const usage = usageOf(name, definition);
    const needed = parameters.filter(({ fallback }) => fallback === undefined).length;
    if (args.length < needed || args.length > parameters.length)
      this.fail(node, message('formula-arguments', { usage }));
    if (needsVolume && scope.hasVolume === false) this.fail(head, message('formula-needs-volume', { name }));
    const given = parameters.map((parameter, index) =>
      index < args.length ? this.argument(args[index], parameter, usage, scope) : (parameter.fallback as number),
    );
    // A function's series come before its lengths.
    const count = parameters.filter(({ kind }) => kind === 'series').length;
    return this.levels.call(name, given.slice(0, count), (series) => {
      const values = [...series.map(asIndicator), ...given.slice(count)];
      const built = build(...values);
      if (values.length === 0) return built;
      // Its own key names an argument each time that it is used, which would double in length at each level of nesting.
      return { ...built, key: `${name}[${values.map((value) => (typeof value === 'number' ? value : value.key))}]` };
    });
  }

  private argument(node: Expression, parameter: Parameter, usage: string, scope: Scope): Operand {
    const operand = this.operand(node, scope);
    if (parameter.kind === 'series') return operand;
    const value = typeof operand === 'number' ? operand : NaN;
    const fields = { usage, parameter: parameter.name };
    if (parameter.kind === 'number') return value > 0 ? value : this.fail(node, message('formula-bad-number', fields));
    const { least, most } = parameter;
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    return this.fail(node, message('formula-bad-window', { ...fields, least, most, isNegative: value < 0 }));
  }

  private across(node: Call, name: keyof typeof BASKET_FUNCTIONS, scope: Scope): Indicator {
    const { head, args } = node;
    if (this.isJoining || this.resamplings > 0)
      this.fail(head, message('formula-across-inside', { name, outer: this.isJoining ? 'of' : 'on' }));
    if (scope.isBasket === false) this.fail(head, message('formula-needs-basket', { name }));
    if (args.length !== 1) this.fail(node, message('formula-arguments', { usage: BASKET_FUNCTIONS[name].usage }));
    // Adjusted prices are on each member's own scale, which later splits have set.
    const inner = asIndicator(this.levels.at('printed', this.operand(args[0], scope)));
    this.checkMemory(args[0], inner);
    return acrossMembers(name, inner);
  }

  private special(node: Call, form: keyof typeof SPECIAL_FORMS, scope: Scope): Indicator {
    const [first, inner] = node.args;
    if (first?.kind !== 'text' || node.args.length !== (form === 'column' ? 1 : 2)) {
      this.fail(node, message('formula-arguments', { usage: SPECIAL_FORMS[form].usage }));
    }
    if (form === 'column') return this.withColumns(column(first.value), node, scope);

    if (form === 'on') {
      const length = lengthOf(first.value) ?? this.fail(first, message('formula-bad-interval'));
      const interval = scope.interval ?? 0;
      if (length.interval < interval) this.fail(first, message('formula-interval-short', { interval }));
      this.resamplings++;
      const value = asIndicator(this.operand(inner, { ...scope, interval: length.interval }));
      this.resamplings--;
      return this.levels.around(onLongerBars(length, value), value);
    }

    const name = first.value;
    if (this.isJoining) this.fail(node.head, message('formula-join-in-join'));
    if (scope.datasets && !scope.datasets.has(name)) {
      const found = nearestName(name, [...scope.datasets.keys()]);
      const nearest = found && `"${found}"`;
      this.fail(first, message('formula-unknown-dataset', { name, nearest }), nearest);
    }
    if (scope.datasets?.get(name)?.isBasket) this.fail(first, message('formula-of-basket', { name }));
    this.isJoining = true;
    const value = asIndicator(this.operand(inner, scope.datasets?.get(name) ?? {}));
    this.checkMemory(inner, value);
    this.isJoining = false;
    return this.levels.around(joinedColumn({ dataset: name, formula: this.settled(inner) }), value, name);
  }
}

/**
 * A formula as a user has typed it, checked against a dataset, and written as it is stored.
 * That differs only where a column has the name of something built in: it then says `column("name")`.
 */
export function settleFormula(formula: string, scope: Scope): string {
  const compiler = new Compiler(formula, true);
  compiler.compile(scope);
  return compiler.settled().trim();
}

/** A name that is not built in is an extra column. Throws `bad-formula`. */
export const compileFormula = (formula: string, scope: Scope = {}, level?: Level): Indicator =>
  new Compiler(formula, false).compile(scope, level);
