// What a formula does with values at one bar. NaN is an empty value: it spreads, and nothing is infinite.
import { combine, field, type Indicator, indicator } from '../indicator';

export const constant = (value: number): Indicator =>
  field(`number(${value})`, ({ bars }) => new Float64Array(bars.time.length).fill(value));

/** A number in a formula stays one, which spares its operator a column. */
export type Operand = Indicator | number;

export const asIndicator = (operand: Operand): Indicator => (typeof operand === 'number' ? constant(operand) : operand);

const finite = (value: number): number => (value - value === 0 ? value : NaN);

const OPERATORS = ['+', '-', '*', '/', '<', '<=', '>', '>=', '==', '!=', 'and', 'or', 'min', 'max'] as const;
export type Operator = (typeof OPERATORS)[number];

export const isOperator = (name: string): name is Operator => OPERATORS.includes(name as Operator);

/** One switch for all, since a call to one of many functions at each bar would cost far more than the sum itself. */
// prettier-ignore
function operate(operator: number, a: number, b: number): number {
  if (a !== a || b !== b) return NaN;
  switch (operator) {
    case 0: return finite(a + b);
    case 1: return finite(a - b);
    case 2: return finite(a * b);
    case 3: return finite(a / b);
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

/** A step is 0 for a number, which is then read at every bar. */
function operateOnAll(operator: number, a: Float64Array, aStep: number, b: Float64Array, bStep: number) {
  const values = new Float64Array(Math.max(a.length, b.length));
  for (let i = 0; i < values.length; i++) values[i] = operate(operator, a[i * aStep], b[i * bStep]);
  return values;
}

export function binary(name: Operator, left: Indicator, right: Operand): Indicator;
export function binary(name: Operator, left: Operand, right: Indicator): Indicator;
export function binary(name: Operator, left: Operand, right: Operand): Operand;
export function binary(name: Operator, left: Operand, right: Operand): Operand {
  const operator = OPERATORS.indexOf(name);
  if (typeof left === 'number' && typeof right === 'number') return operate(operator, left, right);
  const [fixedLeft, fixedRight] = [left, right].map((side) =>
    typeof side === 'number' ? Float64Array.of(side) : null,
  );
  return indicator(name, [left, right], 0, ([first, second = first]) =>
    operateOnAll(operator, fixedLeft ?? first, fixedLeft ? 0 : 1, fixedRight ?? second, fixedRight ? 0 : 1),
  );
}

export const plus = (left: Indicator, right: Operand) => binary('+', left, right);
export const minus = (left: Indicator, right: Operand) => binary('-', left, right);
export const times = (left: Indicator, right: Operand) => binary('*', left, right);
export const over = (left: Indicator, right: Operand) => binary('/', left, right);

/** The branch that is not taken may be empty. */
export const choose = (condition: Indicator, ifTrue: Indicator, ifFalse: Indicator): Indicator =>
  indicator('?', [condition, ifTrue, ifFalse], 0, ([test, a, b]) => {
    const values = new Float64Array(test.length);
    for (let i = 0; i < values.length; i++) values[i] = test[i] === 0 ? b[i] : test[i] === test[i] ? a[i] : NaN;
    return values;
  });

/** As TA-Lib has it, a ratio to zero is 0. */
export const ratioOrZero = (part: Indicator, whole: Indicator, scale = 1): Indicator =>
  indicator('ratioOrZero', [part, whole, scale], 0, ([a, b]) => {
    const values = new Float64Array(a.length);
    for (let i = 0; i < values.length; i++) values[i] = finite(b[i] === 0 ? 0 * a[i] : scale * (a[i] / b[i]));
    return values;
  });

export const log = (input: Indicator): Indicator =>
  indicator('log', [input], 0, ([x]) => {
    const values = new Float64Array(x.length);
    for (let i = 0; i < values.length; i++) values[i] = x[i] > 0 ? Math.log(x[i]) : NaN;
    return values;
  });

/** Any other function of one or two values. */
export const mapped =
  (name: string, rule: (a: number, b: number) => number) =>
  (first: Indicator, second?: Indicator): Indicator =>
    combine(name, second ? [first, second] : [first], (a, b = 0) => (a !== a || b !== b ? NaN : finite(rule(a, b))));
