import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasCode } from '../../../src/contract/errors';
import { FORMULA_LIMITS } from '../../../src/contract/formulas';
import { itemsOf } from '../../../src/contract/setting-fields';
import { HOUR } from '../../../src/contract/time';
import { columnsRead, featureNames, formulaAsItem } from '../../../src/features/catalogue';
import { columnInFormula, compileFormula, settleFormula } from '../../../src/features/formula/compile';
import { FUNCTIONS, usageOf } from '../../../src/features/formula/functions';
import { termsOf } from '../../../src/features/formula/terms';
import { rawFeatures } from '../../../src/features/table';
import { Random } from '../../../src/market/random';
import { say } from '../../../src/presentation/messages';
import { valuesOf } from '../../support/formulas';
import { fuzzing } from '../../support/fuzz';
import { barsOf, marketOf } from '../../support/markets';
import { roughBars } from '../../support/rough-bars';

const small = marketOf(barsOf([1, 2, 4]));
const scope = { columns: ['funding rate', 'basis'], interval: HOUR, hasVolume: false, isBasket: false };

function mistakeIn(formula: string) {
  try {
    settleFormula(formula, scope);
  } catch (error) {
    if (!hasCode(error, 'bad-formula')) throw error;
    const { position, length, mistake, nearest } = error.reason.fields as never as Record<string, never>;
    const marked = formula.slice(position, position + length);
    return { code: mistake['code'], position, marked, nearest, words: say(error.reason, 'cli') };
  }
}

describe('the grammar', () => {
  test.each([
    ['1 + 2 * 3 - 4 / 8', 6.5],
    ['10 - 3 - 2', 5],
    ['-close * -2', 8],
    ['- -close', 4],
    ['1e-1 + .4', 0.5],
    ['close > 3 and close < 5', 1],
    ['close > 3 && close > 5 || true', 1],
    ['(close > 3) & (close > 5)', 0],
    ['not close > 5', 1],
    ['true and not close > 5 or false', 1],
    ['false and not true or true', 1],
    ['not not close', 1],
    ['not(close > 3)', 0],
    ['!0', 1],
    ['close == 4 ? close != 4 ? 1 : 2 : 3', 2],
    ['close < 2 ? 1 : close < 3 ? 2 : 3', 3],
    ['(1 < 2) == (3 < 4)', 1],
    ['close[1] + close[2] + close[0]', 7],
    ['sma(close, 4 / 2)[1]', 1.5],
    ['max(1, close, 3) + min(close, 2)', 6],
    ['clip(close, -1, 3)', 3],
    ['round(-2.5) + floor(-0.5) + mod(-1, 3) + pow(2, 3) + sqrt(close) + abs(-1) + sign(-9) + log(exp(2))', 10],
    ['\n close\t+ 1 ', 5],
    ['close > 0 ? 1 : sma(close, 50)', 1],
  ])('%s is %d', (formula, expected) => expect(valuesOf(small, formula)[2]).toBe(expected));

  test.each([
    'close / 0',
    '1 / 0',
    'log(0)',
    'sqrt(-1)',
    'exp(1000)',
    'sma(close, 9) > 0',
    'not sma(close, 9)',
    'sma(close, 9) ? 1 : 2',
    'max(sma(close, 9), 1)',
  ])('%s is empty', (formula) => expect(valuesOf(small, formula)[2]).toBeNaN());

  test('arithmetic is that of JavaScript, for any tree and with only the brackets that it needs', () => {
    const OPERATORS = [
      ['+', 1, (a, b) => a + b],
      ['-', 1, (a, b) => a - b],
      ['*', 2, (a, b) => a * b],
    ] as const;
    const inBrackets = ({ text, level }, least: number) => (level < least ? `(${text})` : text);
    const { tree } = fc.letrec<{ tree: { text: string; level: number; value: number } }>((tie) => ({
      tree: fc.oneof(
        { maxDepth: 5 },
        fc.integer({ min: -9, max: 9 }).map((value) => ({ text: `${value}`, level: 3, value })),
        fc.constant({ text: 'close', level: 3, value: 4 }),
        fc.tuple(tie('tree'), fc.constantFrom(...OPERATORS), tie('tree')).map(([a, [sign, level, rule], b]) => ({
          text: `${inBrackets(a, level)} ${sign} ${inBrackets(b, level + 1)}`,
          level,
          value: rule(a.value, b.value),
        })),
      ),
    }));
    fc.assert(
      fc.property(tree, ({ text, value }) => valuesOf(small, text)[2] === value),
      fuzzing(500),
    );
  });
});

describe('a mistake', () => {
  test.each([
    ['sma(clse, 5)', 'formula-unknown-name', 'clse', 'close'],
    ['( Close )', 'formula-unknown-name', 'Close', 'close'],
    ['funding_rate * 2', 'formula-unknown-name', 'funding_rate', 'column("funding rate")'],
    ['1 + sam(close, 5)', 'formula-unknown-function', 'sam', 'sma'],
    ['RSI(close, 5)', 'formula-unknown-function', 'RSI', 'rsi'],
    ['stdev(close, 5)', 'formula-unknown-function', 'stdev', 'std'],
    ['column("bassis")', 'formula-unknown-column', 'column("bassis")', 'basis'],
    ['"funding rate" + 1', 'formula-stray-text', '"funding rate"', 'column("funding rate")'],
    ['rsi(14)', 'formula-arguments', 'rsi(14)'],
    ['atr(close, 14)', 'formula-arguments', 'atr(close, 14)'],
    ['on(close, "1d")', 'formula-arguments', 'on(close, "1d")'],
    ['lag(close, -1)', 'formula-bad-window', '-1'],
    ['lag(close, 1 - 2)', 'formula-bad-window', '1 - 2'],
    ['close[-1]', 'formula-bad-window', '-1'],
    ['lag(close, 1.5)', 'formula-bad-window', '1.5'],
    ['sma(close, 0)', 'formula-bad-window', '0'],
    ['sma(close, 1e9)', 'formula-bad-window', '1e9'],
    ['cci(2001)', 'formula-bad-window', '2001'],
    ['sma(20, close)', 'formula-bad-window', 'close'],
    ['bbUpper(close, 20, -2)', 'formula-bad-number', '-2'],
    ['sma(close, 5', 'formula-unclosed', '('],
    ['column("basis)', 'formula-unclosed', '"'],
    ['close + ', 'formula-unfinished', ''],
    ['close)', 'formula-unexpected', ')'],
    ['close = 5', 'formula-unexpected', '='],
    ['close ** 2', 'formula-unexpected', '**'],
    ['close > 1,000', 'formula-unexpected', ','],
    ['close not open', 'formula-unexpected', 'not'],
    ['1e999', 'formula-unexpected', '1e999'],
    ['close > open AND close > 5', 'formula-unexpected', 'AND'],
    ['if close > open then 1 else 0', 'formula-unexpected', 'if'],
    ['column("OR") close', 'formula-lacks-operator', ''],
    ['2 close', 'formula-lacks-operator', ''],
    ['sma(close 5)', 'formula-lacks-operator', ''],
    ['30 < close < 70', 'formula-chained', '<'],
    ['close(1)', 'formula-not-a-function', 'close'],
    ['1 + obv', 'formula-needs-volume', 'obv'],
    ['rank(close)', 'formula-needs-basket', 'rank'],
    ['mean(close)', 'formula-needs-basket', 'mean'],
    ['on("daily", close)', 'formula-bad-interval', '"daily"'],
    ['on("1M", close)', 'formula-bad-interval', '"1M"'],
    ['on("5m", close)', 'formula-interval-short', '"5m"'],
    ['on("1d", on("4h", close))', 'formula-interval-short', '"4h"'],
    ['of("a", of("b", close))', 'formula-join-in-join', 'of'],
    [' ', 'formula-empty', ' '],
  ])('in %s is %s, at "%s"', (formula, code, marked, nearest = undefined) =>
    expect(mistakeIn(formula)).toMatchObject({ code, marked, nearest }),
  );

  test('is pointed at in words', () => {
    expect(mistakeIn('sma(clse, 5)').words).toBe(
      'There is no column or feature "clse". Did you mean close? See character 5 of the formula: sma(▸clse, 5)',
    );
    expect(mistakeIn('lag(close, -1)').words).toMatch(/cannot see later bars/);
  });

  test.each([
    'process.exit(1)',
    'constructor',
    '__proto__',
    'toString()',
    'this',
    'close.constructor("x")()',
    'close["a"]',
    '`a`',
    '[1]',
    'x => x',
  ])('is all that %s is, since nothing is run as code', (formula) => expect(mistakeIn(formula)).toBeDefined());

  test('is found in any text that is no formula, and what is one gives values that are finite or empty', () => {
    const market = marketOf({
      ...roughBars(new Random(1), 30),
      columns: new Map(scope.columns.map((name) => [name, new Float64Array(30)])),
    });
    const pieces =
      'close basis sma( lag( on( of( min( column( "1d" "basis" not and or ( ) ( ) [ ] , , + - * / < == ? : . 1 2 0.5 1e308 ! " \' \\ ; é \u00a0 😀'.split(
        ' ',
      );
    const soup = fc.array(fc.constantFrom(...pieces, ' '), { maxLength: 12 }).map((parts) => parts.join(''));
    let accepted = 0;
    fc.assert(
      fc.property(fc.oneof({ arbitrary: soup, weight: 9 }, fc.string({ unit: 'binary' })), (formula) => {
        const mistake = mistakeIn(formula);
        if (mistake) return mistake.position >= 0 && mistake.position <= formula.length;
        accepted++;
        return formula.includes('of(') || valuesOf(market, formula).every((value) => Math.abs(value) !== Infinity);
      }),
      fuzzing(10_000),
    );
    expect(accepted).toBeGreaterThan(100);
  });
});

describe('the limits', () => {
  const { nesting, characters } = FORMULA_LIMITS;
  const nested = (open: string, close: string, times: number) => `${open.repeat(times)}close${close.repeat(times)}`;

  test('refuse what is too long, too deep or too large', () => {
    expect(mistakeIn(nested('(', ')', nesting))).toBeUndefined();
    expect(mistakeIn(nested('(', ')', nesting + 1)).code).toBe('formula-too-deep');
    expect(mistakeIn(nested('-', '', 1500)).code).toBe('formula-too-deep');
    expect(mistakeIn(nested('(', ')', 100_000)).code).toBe('formula-too-long');
    expect(mistakeIn(nested('std(', ', 100000)', 20)).code).toBe('formula-too-large');
    expect(mistakeIn(`on("1d", ${nested('std(', ', 100000)', 20)})`).code).toBe('formula-too-large');
  });

  test('leave nothing that grows out of bounds', () => {
    for (const formula of [
      nested('tema(', ', 2)', nesting),
      nested('on("1d", ', ')', nesting),
      nested('', '[1]', 600),
    ]) {
      expect(compileFormula(formula).key.length).toBeLessThan(3 * characters);
      expect(valuesOf(small, formula)).toHaveLength(3);
    }
    expect(valuesOf(small, nested('1+', '', 990))).toEqual([991, 992, 994]);
  });
});

describe('names', () => {
  const withColumns = (columns: Record<string, number[]>) =>
    marketOf({
      ...small.bars,
      columns: new Map(Object.entries(columns).map(([name, values]) => [name, Float64Array.from(values)])),
    });

  test.each(['funding rate', "it's (odd", 'a"b\\c', 'range', 'sma', 'not', '10y', 'объём', 'a.b'])(
    'any column can be named: %s',
    (name) => {
      const [item] = featureNames(`ohlcv,2 * ${columnInFormula(name)},return`, [name]).slice(-1);
      expect(valuesOf(withColumns({ [name]: [1, 2, 3] }), item)).toEqual([2, 4, 6]);
      expect(columnsRead([item])).toEqual([name]);
    },
  );

  test('a column hides a built-in name, and a stored formula keeps its meaning on other datasets', () => {
    const market = withColumns({ range: [7, 8, 9] });
    const stored = settleFormula('(range) + sum(range, 1)', { columns: ['range'] });
    expect(stored).toBe('(column("range")) + sum(column("range"), 1)');
    expect(valuesOf(market, stored)).toEqual([14, 16, 18]);
    expect(valuesOf(market, settleFormula('range * 1', { columns: [] }))).toEqual([0, 0.5, 0.5]);
  });

  test("volume in a formula is the bar's, and as an input by itself it is the released feature", () => {
    const market = marketOf({ ...small.bars, volume: Float64Array.of(10, 30, 20) });
    const [released, own, relative] = rawFeatures(
      market,
      featureNames(`volume,${formulaAsItem('volume')},relativeVolume`, []),
    );
    expect([...released]).toEqual([1, 1.5, 1].map((ratio) => Math.log(0.02 + ratio)));
    expect([...own]).toEqual([10, 30, 20]);
    expect(relative).toEqual(released);
    expect(valuesOf(market, 'change')).toEqual([0, 1, 2]);
    expect(valuesOf(market, 'change(close, 1)')).toEqual([NaN, 1, 2]);
  });

  test('a list is not split inside a formula', () => {
    const items = ['ohlcv', 'macd(close, 12, 26)', 'column("a, b)")', "it's", "of('x,y', min(1, 2))"];
    expect(itemsOf(items.join(' , '))).toEqual(items);
  });

  test('the manual lists every function as it is written', () => {
    const manual = readFileSync('docs/formulas.md', 'utf8');
    for (const [name, definition] of FUNCTIONS) expect(manual).toContain(`\`${usageOf(name, definition)}\``);
  });

  test('every term that is offered has help of its own, and can be used', () => {
    for (const { kind, usage, help } of termsOf(['a b', 'buy_count', 'sell_count'], [])) {
      expect(help, usage).not.toBe('A built-in feature');
      if (kind !== 'function') compileFormula(usage, { columns: ['a b', 'buy_count', 'sell_count'] });
    }
  });
});
