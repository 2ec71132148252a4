// From the tests that passed to findings: which to list, what each is worth, and whether to believe it.
import type { Dataset } from '../../contract/datasets';
import type { AccountConfig } from '../../contract/results';
import type { Finding } from '../../contract/scan';
import type { Market } from '../../market/bars';
import { breakEvenOf, costOfFill, implausibleSharpe } from './break-even';
import { doubter } from './doubts';
import type { ForwardReturns } from './forward-returns';
import { ruleOf, type ScanInput } from './inputs';
import type { Signal, TestOutcome } from './predictive-test';

/** The `t` that luck gives one time in twenty. */
const IN_A_HALF = 1.645;
/** A longer horizon is listed too if it earns this many times as much on what it trades. Each costs a backtest. */
const [FAR_CHEAPER, MOST_LONGER] = [1.3, 4];
/** An input with this correlation with the move over some number of bars is a measure of that move. */
const MEASURES_MOVES = 0.5;
const LOOKBACKS = Array.from({ length: 11 }, (_, power) => 2 ** power);

/** An input, and its tests that passed. */
export interface Passed {
  input: ScanInput;
  signal: Signal;
  cells: TestOutcome[];
}

type Listed = Omit<Passed, 'cells'> & TestOutcome & { horizons: number[]; gain: number };

/** Each input's strongest horizon of each sign, and the few longer ones that earn most on what they trade. */
export function worthListing(passed: Passed[], forward: ForwardReturns): Listed[] {
  const [strongest, longer]: Listed[][] = [[], []];
  for (const { input, signal, cells: all } of passed) {
    for (const side of new Set(all.map(({ t }) => Math.sign(t)))) {
      const cells = all.filter(({ t }) => side * t > 0);
      const horizons = cells.map(({ horizon }) => horizon);
      const each = cells.map((cell) => ({
        ...{ ...cell, input, signal, horizons },
        gain: side * signal.gainPerTurnover(forward, cell.horizon),
      }));
      const [first] = each.toSorted((a, b) => side * (b.t - a.t));
      const [cheapest] = each.toSorted((a, b) => b.gain - a.gain);
      strongest.push(first);
      if (cheapest.horizon > first.horizon && cheapest.gain > FAR_CHEAPER * first.gain) longer.push(cheapest);
    }
  }
  return [...strongest, ...longer.sort((a, b) => b.gain - a.gain).slice(0, MOST_LONGER)].sort(
    (a, b) => Math.abs(b.t) - Math.abs(a.t),
  );
}

/** 1 if the signal is high after rises, -1 if it is high after falls, and 0 if it mostly measures something else. */
function followsMoves(signal: Signal, { rows }: ForwardReturns, close: Float64Array): number {
  const stride = Math.ceil(rows.length / 4000) | 1;
  const correlations = LOOKBACKS.map((bars) => {
    let [product, squares, count] = [0, 0, 0];
    for (let i = 0; i < rows.length; i += stride) {
      const [value, side] = [signal.meanAt(rows[i], 1), Math.sign(close[rows[i]] - close[rows[i] - bars])];
      if (side) [product, squares, count] = [product + value * side, squares + value * value, count + 1];
    }
    return product / Math.sqrt(squares * count) || 0;
  });
  const strongest = correlations.reduce((best, next) => (Math.abs(next) > Math.abs(best) ? next : best));
  return Math.abs(strongest) > MEASURES_MOVES ? Math.sign(strongest) : 0;
}

interface Scanned {
  dataset: Dataset;
  /** At mid prices. */
  market: Market;
  accounting: AccountConfig;
  forward: ForwardReturns;
  years: number;
}

export function examiner({ dataset, market, accounting, forward, years }: Scanned): (listed: Listed) => Finding {
  const doubtOf = doubter(market, dataset, accounting.fill, forward);
  const { withoutSpread } = costOfFill(market, accounting);
  const positions = new Float64Array(market.bars.time.length);
  return ({ input, signal, horizon, horizons, t, halves }) => {
    const side = Math.sign(t);
    for (let row = 0; row < positions.length; row++) positions[row] = side * signal.meanAt(row, horizon);
    const { spread, ...breakEven } = breakEvenOf(market, accounting, positions);
    const worth = { ...breakEven, cost: withoutSpread + spread };
    const sharpe = dataset.simulated ? null : implausibleSharpe(worth, years);
    const doubt = doubtOf({ signal, horizon, t, columns: input.score.columns });
    const follows = followsMoves(signal, forward, market.bars.close);
    return {
      ...{ input: input.name, horizon, t, ...worth, horizons, halves },
      stable: halves.every((half) => side * half >= IN_A_HALF),
      pattern: follows === 0 ? null : follows === side ? 'trend' : 'reversal',
      rule: ruleOf(input, side, horizon),
      formula: input.formula,
      doubt: doubt ?? (sharpe === null ? null : { code: 'implausible', sharpe }),
    };
  };
}
