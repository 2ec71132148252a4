// Look-ahead that is too slow to show as a correlation, but shows exactly in how a series was made.
import { dayOf, monthOf, weekOf } from '../../contract/trading-dates';
import type { Hindsight } from '../../contract/verdict';
import type { Market } from '../../market/bars';
import { periodsOf } from '../../market/calendar';
import { wallClock } from '../../market/clock';
import { upperMedian } from '../../market/median';
import { firstRowFrom, type Rows } from '../../market/ranges';
import { mean, sampleDeviation } from '../../trading/ratios';

const MOST_SAMPLES = 2000;
const [FEWEST_EPISODES, FEWEST_TURNS] = [10, 20];
/** A series may differ from a formula on this fraction of its bars, since a window's length is only guessed. */
const MOST_MISSES = 0.1;
const LOOKBACKS = [1, 2, 3, 4, 5, 6, 9, 10, 12, 20, 50];

/** Above 0 where later prices are higher. Prices after the row `known` are taken to stay as they are there. */
type Formula = Hindsight & { at(row: number, known: number): number; mostMisses?: number };

const PERIODS = {
  day: (day: number) => day,
  week: weekOf,
  month: monthOf,
  quarter: (day: number) => Math.floor(monthOf(day) / 3),
  year: (day: number) => Math.floor(monthOf(day) / 12),
};

/** The last row of each calendar period that is longer than a bar. */
function calendarOf(market: Market) {
  const { bars, dateShift, instrument } = market;
  const { lastRows } = periodsOf(market, { start: 0, end: bars.time.length });
  const clock = dateShift === undefined ? wallClock(instrument.zone) : (time: number) => time + dateShift;
  const days = lastRows.map((row) => dayOf(clock(bars.time[row])));
  return Object.entries(PERIODS).flatMap(([period, numberOf]) => {
    const numbers = days.map(numberOf);
    const ends = Float64Array.from(lastRows.filter((_, day) => numbers[day] !== numbers[day + 1]));
    return 2 * ends.length < bars.time.length ? [{ period: period as keyof typeof PERIODS, ends }] : [];
  });
}

/** The usual ways in which a table's later rows get into a signal: centred windows, `groupby` and whole-sample fits. */
export function formulasWithHindsight(market: Market): Formula[] {
  const { close } = market.bars;
  const { length } = close;
  const sums = new Float64Array(length + 1);
  let moment = 0;
  for (let row = 0; row < length; row++) {
    sums[row + 1] = sums[row] + close[row];
    moment += (row - (length - 1) / 2) * close[row];
  }
  const meanOf = (start: number, end: number, known: number): number => {
    const cut = Math.min(end, known + 1);
    return (sums[cut] - sums[start] + (end - cut) * close[cut - 1]) / (end - start);
  };
  const slope = (12 * moment) / (length * (length ** 2 - 1));
  const toMean = (row: number, known: number): number => meanOf(0, length, known) - close[row];
  const toTrend = (row: number, known: number): number =>
    toMean(row, known) + (known > row ? slope * (row - (length - 1) / 2) : 0);
  const middle = upperMedian(close.slice());
  const toMedian = (row: number, known: number): number => (known > row ? middle - close[row] : toMean(row, known));

  const halves = new Set(Array.from({ length: 36 }, (_, step) => Math.round(2 * 1.2 ** step)));
  const centred = [...halves]
    .filter((half) => 8 * half < length)
    .map((half): Formula => ({
      formula: 'centred-mean',
      bars: half,
      at: (row, known) => meanOf(Math.max(0, row - half), Math.min(length, row + half + 1), known) - close[row],
    }));
  const byPeriod = calendarOf(market).flatMap(({ period, ends }): Formula[] => {
    const bars = Math.round(length / ends.length);
    const ofPeriod = (formula: Formula['formula'], valueOf: (own: number, row: number, known: number) => number) => ({
      ...{ formula, period, bars },
      at: (row: number, known: number) => valueOf(firstRowFrom(ends, row), row, known),
    });
    const closes = ends.map((row) => close[row]);
    /** The sum of a period's close less each of those from `nearest` to `furthest` periods before it. */
    const overEarlier = (nearest: number, furthest: number) => (own: number, _row: number, known: number) => {
      if (own < furthest) return NaN;
      const now = known < ends[own] ? close[known] : closes[own];
      let sum = 0;
      for (let back = nearest; back <= furthest; back++) sum += now - closes[own - back];
      return sum;
    };
    return [
      ofPeriod(
        'period-mean',
        (own, row, known) => meanOf((ends[own - 1] ?? -1) + 1, ends[own] + 1, known) - close[row],
      ),
      ...LOOKBACKS.flatMap((back) => [
        ofPeriod('period-close', overEarlier(back, back)),
        ...(back > 2 ? [ofPeriod('period-close', overEarlier(1, back - 1))] : []),
      ]),
    ];
  });
  const whole = [toMean, toTrend, toMedian].map((at): Formula => ({
    formula: 'whole-sample',
    bars: length,
    at,
    mostMisses: 0.03,
  }));
  return [...byPeriod, ...centred, ...whole];
}

/**
 * The formula that a series follows, even on the bars where only later prices decide the formula's sign.
 * No forecast can do that: there it bets against all that is known, and wins less than half the time.
 * @param sideAt the series' sign at a row; 0 or NaN where it says nothing
 */
export function findHindsight(
  formulas: Formula[],
  sideAt: (row: number) => number,
  { start, end }: Rows,
): (Hindsight & { agreement: number }) | null {
  const stride = Math.ceil((end - start) / (4 * MOST_SAMPLES)) | 1;
  const sampled = Array.from({ length: Math.ceil((end - start) / stride) }, (_, index) => start + index * stride);
  const held = sampled.filter((row) => sideAt(row));
  const rows = held.filter((_, index) => index % Math.ceil(held.length / MOST_SAMPLES) === 0);

  let best = null;
  for (const { at, mostMisses = MOST_MISSES, ...formula } of formulas) {
    let [count, misses, foreseen, episodes, wasForeseen] = [0, 0, 0, 0, false];
    for (let i = 0; i < rows.length && misses <= mostMisses * rows.length; i++) {
      const [side, signal] = [sideAt(rows[i]), at(rows[i], Infinity)];
      if (!signal) continue;
      const isForeseen = side * signal > 0 && side * at(rows[i], rows[i]) < 0;
      count++;
      misses += Number(side * signal < 0);
      foreseen += Number(isForeseen);
      episodes += Number(isForeseen && !wasForeseen);
      wasForeseen = isForeseen;
    }
    const agreement = 1 - misses / count;
    const isFound = misses <= mostMisses * count && foreseen >= 3 * misses && episodes >= FEWEST_EPISODES;
    if (!isFound || agreement <= (best?.agreement ?? 0)) continue;
    // A formula that seldom turns is easy to follow by chance.
    const turns = sampled.filter((row) => at(row, Infinity) * at(row - stride, Infinity) < 0).length;
    if (turns >= FEWEST_TURNS) best = { ...formula, agreement };
  }
  return best;
}

/** A scaled column is written with a few decimals, and its deviation may have been taken over n or n - 1. */
const SAME_SCALED = 0.003;

/** Whether the higher of two prices has the higher value, in a sample. It spares nearly every column a sort of all the prices. */
function risesWith(values: Float64Array, prices: Float64Array): boolean {
  const stride = Math.ceil(prices.length / MOST_SAMPLES);
  let [count, misses] = [0, 0];
  for (let row = stride; row < prices.length; row += stride, count++)
    misses += Number(!((values[row] - values[row - stride]) * (prices[row] - prices[row - stride]) >= 0));
  return misses <= MOST_MISSES * count;
}

/**
 * Whether a column is the price's z-score, percentile or place in its range, over the whole table. A trending price seldom
 * crosses its mean, so the signs prove little; but the values themselves are an exact match.
 */
function isScaledOverAll(values: Float64Array, prices: Float64Array, judged: Rows): boolean {
  const [sorted, average, deviation] = [prices.toSorted(), mean(prices), sampleDeviation(prices)];
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  // A range that was fitted on earlier bars is the same, unless the judged bars widen it.
  const isWidened = [least, most].some((price) => prices.indexOf(price) >= judged.start);
  const scalings = [
    (price: number) => (price - average) / deviation,
    (price: number) => (firstRowFrom(sorted, price) + 1) / sorted.length,
    ...(isWidened ? [(price: number) => (price - least) / (most - least)] : []),
  ];
  const stride = Math.ceil(prices.length / MOST_SAMPLES);
  return scalings.some((scaled) => {
    let [count, misses] = [0, 0];
    for (let row = 0; row < prices.length; row += stride, count++)
      misses += Number(!(Math.abs(values[row] - scaled(prices[row])) < SAME_SCALED));
    return misses <= MOST_MISSES * count;
  });
}

/** The formula that an extra column follows. The column may be a difference, a ratio or a price. */
export function hindsightInColumn(
  { bars: { close, columns }, adjustment }: Market,
  formulas: Formula[],
  column: string,
  judged: Rows,
): ReturnType<typeof findHindsight> {
  const values = columns.get(column) as Float64Array;
  const written = adjustment ? close.map((price, row) => price / adjustment[row]) : close;
  if (
    risesWith(values, written) &&
    [written, written.map(Math.log)].some((own) => isScaledOverAll(values, own, judged))
  )
    return { formula: 'whole-sample', bars: close.length, agreement: 1 };
  for (const centre of [() => 0, () => 1, (row: number) => written[row]]) {
    for (const way of [1, -1]) {
      const found = findHindsight(formulas, (row) => way * (values[row] - centre(row)), {
        start: 0,
        end: close.length,
      });
      if (found) return found;
    }
  }
  return null;
}
