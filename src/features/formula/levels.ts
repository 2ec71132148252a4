// In adjusted bars a formula is worked out on prices that never jump, and so drift away from the printed ones.
// This follows which values are prices, and brings them back to the day's printed level wherever the level matters.
import { type Indicator, indicator } from '../indicator';
import { asIndicator, binary, constant, mapped, type Operand } from './arithmetic';
import { joinedColumn } from './joined';
import { priceDrift, volumeDrift } from './prices';
import { lastKnown } from './smoothing';

/**
 * The powers of `close` and `volume` in a value, with keys such as `close eth` for another dataset's.
 * Null where it is no product of them, as in `log(close)`.
 */
type Units = Map<string, number> | null;

const [PLAIN, PRICE, VOLUME]: Units[] = [new Map(), new Map([['close', 1]]), new Map([['volume', 1]])];

/**
 * `printed` is as a chart showed a value on the day, when only the splits, dividends and rolls so far were known.
 * `continuous` never jumps, so that more can be worked out from it. `ownPrice` stands beside this dataset's prices.
 */
export type Level = 'printed' | 'continuous' | 'ownPrice';

const names = (list: string): Set<string> => new Set(list.split(' '));
const PRICES = names('open high low close hl2 hlc3 tr atr sar vwap');
const VOLUMES = names('volume obv ad');
/** They have the units of their last series. */
const KEEPING = names(
  'sma ema rma wma dema tema hma kama sum std highest lowest median slope lag change cumsum macd macdSignal macdHist ' +
    'bbUpper bbLower valueWhen lastKnown abs',
);
/** Their values must be in the same units, which are the result's too. */
const MIXING = names('+ - min max clip ifEmpty ?');
const COMPARING = names('< <= > >= == != crossAbove crossBelow');
const READING_THE_LEVEL = names('printed round floor mod exp tanh');

function product(left: Units, right: Units, power = 1): Units {
  if (!left || !right) return null;
  const units = new Map(left);
  for (const [unit, own] of right) units.set(unit, (units.get(unit) ?? 0) + power * own);
  return new Map([...units].filter(([, sum]) => sum !== 0));
}

const OWN_DRIFTS = new Map(Object.entries({ close: priceDrift, volume: volumeDrift }));
const raised = mapped('pow', Math.pow);

function driftOfAnother(unit: string): Indicator {
  const [, name, dataset] = /^(\w+) (.*)$/s.exec(unit) as string[];
  // A volume or a series may be 0.
  return lastKnown(joinedColumn({ dataset, formula: `ifEmpty(lastKnown(${name} / printed(${name})), 1)` }));
}

/** What a value in these units is over its printed self. Undefined if that is 1, or is not known. */
function driftOf(units: Units): Indicator | undefined {
  if (!units?.size) return undefined;
  return [...units]
    .map(([unit, power]) => {
      const drift = OWN_DRIFTS.get(unit) ?? driftOfAnother(unit);
      return power === 1 ? drift : raised(drift, constant(power));
    })
    .reduce((left, right) => binary('*', left, right));
}

const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** To 14 digits, so that a close that was printed as 100 equals 100. */
function rounded(value: number): number {
  const scale = POWERS_OF_TEN[13 - Math.floor(Math.log10(Math.abs(value)))];
  return scale ? Math.round(value * scale) / scale : value + (value - value);
}

/** An empty divisor, as before another dataset begins, changes nothing. */
const undrifted = (value: Indicator, by: Indicator): Indicator =>
  indicator('undrifted', [value, by], 0, ([x, divisors], _state, block, room) => {
    if (by === priceDrift && !block.adjustment) return x;
    const values = room();
    for (let i = 0; i < x.length; i++) values[i] = (divisors[i] || 1) === 1 ? x[i] : rounded(x[i] / divisors[i]);
    return values;
  });

/** The units of the values of one formula. */
export class Levels {
  private readonly units = new Map<Operand, Units>();

  at(level: Level, value: Operand): Operand {
    return level === 'continuous' ? value : this.converted(value, level === 'printed' ? PLAIN : PRICE);
  }

  /** `on` and `of` keep the units of what is inside them. @param dataset whose prices those are */
  around(outer: Indicator, inner: Operand, dataset?: string): Indicator {
    const units = this.unitsOf(inner);
    const keyOf = (unit: string): string => (dataset === undefined ? unit : `${unit} ${dataset}`);
    return this.mark(outer, units && new Map([...units].map(([unit, power]) => [keyOf(unit), power])));
  }

  /**
   * Builds an operator, a function or a name, with its series at the level that it needs.
   * @param series those of its arguments that are no lengths
   */
  call<Value extends Operand>(name: string, series: Operand[], build: (series: Operand[]) => Value): Value {
    const [first, second] = series.map((value) => this.unitsOf(value));
    if (MIXING.has(name) || COMPARING.has(name)) {
      // A condition has no level, and 0 is the same at any.
      const isFree = (value: Operand, index: number): boolean => value === 0 || (name === '?' && index === 0);
      const all = series.filter((value, index) => !isFree(value, index)).map((value) => this.unitsOf(value));
      const isAlike = all.every((units) => product(units, all[0], -1)?.size === 0);
      const isResult = MIXING.has(name);
      if (all.includes(null)) return this.mark(build(series), isResult ? null : PLAIN);
      const common = isAlike || isResult ? (all.find((units) => units?.size) ?? PLAIN) : PLAIN;
      const alike = series.map((value, index) => (isFree(value, index) ? value : this.converted(value, common)));
      return this.mark(build(alike), isResult ? common : PLAIN);
    }
    if (READING_THE_LEVEL.has(name)) return build(series.map((value) => this.at('printed', value)));

    const built = build(series);
    if (PRICES.has(name) || VOLUMES.has(name)) return this.mark(built, PRICES.has(name) ? PRICE : VOLUME);
    if (KEEPING.has(name)) return this.mark(built, this.unitsOf(series[series.length - 1]));
    if (name === '*' || name === '/') return this.mark(built, product(first, second, name === '*' ? 1 : -1));
    if (name === 'sqrt') return this.mark(built, product(PLAIN, first, 0.5));
    if (name === 'pow' && typeof series[1] === 'number') return this.mark(built, product(PLAIN, first, series[1]));
    const hasUnits = series.some((value) => this.unitsOf(value)?.size !== 0);
    return (name === 'log' || name === 'pow') && hasUnits ? this.mark(built, null) : built;
  }

  private unitsOf(value: Operand): Units {
    const units = this.units.get(value);
    return units === undefined ? PLAIN : units;
  }

  private mark<Value extends Operand>(value: Value, units: Units): Value {
    if (typeof value !== 'number') this.units.set(value, units);
    return value;
  }

  private converted(value: Operand, units: Units): Operand {
    const by = driftOf(product(this.unitsOf(value), units, -1));
    return by ? undrifted(asIndicator(value), by) : value;
  }
}
