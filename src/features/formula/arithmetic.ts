// What a formula does with values at one bar. NaN is an empty value: it spreads, and nothing is infinite.
import { combine, field, type Indicator, indicator } from '../indicator';

export const constant = (value: number): Indicator => field(`number(${value})`, (_block, room) => room().fill(value));

/** Arithmetic on numbers alone gives a number, which may be the length of a window. */
export type Operand = Indicator | number;

export const asIndicator = (operand: Operand): Indicator => (typeof operand === 'number' ? constant(operand) : operand);

/** Infinity less itself is NaN, so this needs no branch. */
const finite = (value: number): number => value + (value - value);

const OPERATORS = ['+', '-', '*', '/', '<', '<=', '>', '>=', '==', '!=', 'and', 'or', 'min', 'max'] as const;
export type Operator = (typeof OPERATORS)[number];

export const isOperator = (name: string): name is Operator => OPERATORS.includes(name as Operator);

/** The comparisons, and the rest that are not arithmetic. */
// prettier-ignore
function compare(operator: number, a: number, b: number): number {
  if (a !== a || b !== b) return NaN;
  switch (operator) {
    case 4: return +(a < b);
    case 5: return +(a <= b);
    case 6: return +(a > b);
    case 7: return +(a >= b);
    case 8: return +(a === b);
    case 9: return +(a !== b);
    case 10: return +(a !== 0) & +(b !== 0);
    case 11: return +(a !== 0) | +(b !== 0);
    case 12: return Math.min(a, b);
    default: return Math.max(a, b);
  }
}

/** Operators go by their place in the list, since calling one of many functions at each bar costs more than its sum. */
function operate(operator: number, a: Float64Array, b: Float64Array, values: Float64Array): Float64Array {
  const { length } = values;
  if (operator === 0) for (let i = 0; i < length; i++) values[i] = finite(a[i] + b[i]);
  else if (operator === 1) for (let i = 0; i < length; i++) values[i] = finite(a[i] - b[i]);
  else if (operator === 2) for (let i = 0; i < length; i++) values[i] = finite(a[i] * b[i]);
  else if (operator === 3) for (let i = 0; i < length; i++) values[i] = finite(a[i] / b[i]);
  else for (let i = 0; i < length; i++) values[i] = compare(operator, a[i], b[i]);
  return values;
}

export function binary(name: Operator, left: Indicator, right: Operand): Indicator;
export function binary(name: Operator, left: Operand, right: Operand): Operand;
export function binary(name: Operator, left: Operand, right: Operand): Operand {
  const operator = OPERATORS.indexOf(name);
  if (typeof left === 'number' && typeof right === 'number') {
    return operate(operator, Float64Array.of(left), Float64Array.of(right), new Float64Array(1))[0];
  }
  return indicator(name, [left, right].map(asIndicator), 0, ([a, b], _state, _block, room) =>
    operate(operator, a, b, room()),
  );
}

export const plus = (left: Indicator, right: Operand) => binary('+', left, right);
export const minus = (left: Indicator, right: Operand) => binary('-', left, right);
export const times = (left: Indicator, right: Operand) => binary('*', left, right);
export const over = (left: Indicator, right: Operand) => binary('/', left, right);

/** The branch that is not taken may be empty. */
export const choose = (condition: Indicator, ifTrue: Indicator, ifFalse: Indicator): Indicator =>
  indicator('?', [condition, ifTrue, ifFalse], 0, ([test, a, b], _state, _block, room) => {
    const values = room();
    for (let i = 0; i < values.length; i++) values[i] = test[i] === 0 ? b[i] : test[i] === test[i] ? a[i] : NaN;
    return values;
  });

/** As TA-Lib has it, a ratio to zero is 0. */
export const ratioOrZero = (part: Indicator, whole: Indicator, scale = 1): Indicator =>
  indicator('ratioOrZero', [part, whole, scale], 0, ([a, b], _state, _block, room) => {
    const values = room();
    for (let i = 0, by = +scale; i < values.length; i++) {
      const ratio = by * (a[i] / b[i]);
      values[i] = finite(b[i] === 0 ? a[i] - a[i] : ratio);
    }
    return values;
  });

export const log = (input: Indicator): Indicator =>
  indicator('log', [input], 0, ([x], _state, _block, room) => {
    const values = room();
    for (let i = 0; i < values.length; i++) values[i] = x[i] > 0 ? Math.log(x[i]) : NaN;
    return values;
  });

export const sign = (input: Indicator): Indicator =>
  indicator('sign', [input], 0, ([x], _state, _block, room) => {
    const values = room();
    for (let i = 0; i < values.length; i++) values[i] = x[i] === x[i] ? +(x[i] > 0) - +(x[i] < 0) : NaN;
    return values;
  });

export const abs = (input: Indicator): Indicator =>
  indicator('abs', [input], 0, ([x], _state, _block, room) => {
    const values = room();
    for (let i = 0; i < values.length; i++) values[i] = Math.abs(x[i]);
    return values;
  });

/** Any other function of one or two values. */
export const mapped =
  (name: string, rule: (a: number, b: number) => number) =>
  (first: Indicator, second?: Indicator): Indicator =>
    combine(name, second ? [first, second] : [first], (a, b = 0) => (a !== a || b !== b ? NaN : finite(rule(a, b))));
