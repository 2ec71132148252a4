// Tests every input at every horizon, and describes those that pass.
import { setImmediate } from 'node:timers/promises';
import { datasetWarnings } from '../../contract/dataset-warnings';
import type { Dataset } from '../../contract/datasets';
import { Cancelled, UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import type { AccountConfig } from '../../contract/results';
import { type Finding, type ScanResult } from '../../contract/scan';
import { FeatureStream } from '../../features/stream';
import type { Market } from '../../market/bars';
import { periodsOf } from '../../market/calendar';
import { describeRows, sliceMarket } from '../../market/ranges';
import { spreadWarnings } from '../../simulation/cost-warnings';
import { atMid } from '../../trading/spread';
import { normalQuantile } from '../statistics';
import { breakEvenOf, costOfFill, implausibleSharpe } from './break-even';
import { doubter } from './doubts';
import { type ForwardReturns, forwardReturns } from './forward-returns';
import { ruleOf, type ScanInput } from './inputs';
import { Signal, type TestOutcome } from './predictive-test';

/** Under 5%, so that tests which are only nearly exact still give noise a finding less than one time in twenty. */
const LEVEL = 0.03;
const HORIZONS = [1, 2, 4, 8, 16, 32, 64, 128];
/** A horizon must fit into the bars this many times. */
const FEWEST_SPANS = 30;
export const FEWEST_SCANNED = 100;
/** The `t` that luck gives one time in twenty. */
const IN_A_HALF = 1.645;
/** A second horizon is listed if it earns this many times as much on what it trades. */
const FAR_CHEAPER = 1.3;
/** An input with this correlation with the latest moves is a measure of them. */
const MEASURES_MOVES = 0.5;

export interface ScanPlan {
  dataset: Dataset;
  market: Market;
  accounting: AccountConfig;
  inputs: ScanInput[];
  /** The first row to leave out. */
  end: number;
}

interface Tested {
  input: ScanInput;
  cells: TestOutcome[];
  /** Kept only while it may be a finding. */
  signal: Signal | null;
}

/** Bonferroni's: it holds however the tests depend on each other. */
const thresholdFor = (tests: number): number => -normalQuantile(LEVEL / 2 / Math.max(1, tests));

/** 1 if the signal is high after rises, -1 if it is high after falls, and 0 if it mostly measures something else. */
function followsMoves(signal: Signal, { rows }: ForwardReturns, close: Float64Array): number {
  const stride = Math.ceil(rows.length / 4000) | 1;
  const correlations = [...HORIZONS, 256, 512, 1024].map((bars) => {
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

/** Of an input's cells that pass, for each sign: the strongest, and one that trades far more cheaply. */
function worthListing(passed: TestOutcome[], signal: Signal, forward: ForwardReturns) {
  return [1, -1].flatMap((side) => {
    const cells = passed.filter(({ t }) => side * t > 0);
    if (cells.length === 0) return [];
    const best = (scores: number[]): number => scores.indexOf(Math.max(...scores));
    const gains = cells.map(({ horizon }) => side * signal.gainPerTurnover(forward, horizon));
    const [strongest, cheapest] = [best(cells.map(({ t }) => side * t)), best(gains)];
    const listed =
      cheapest > strongest && gains[cheapest] > FAR_CHEAPER * gains[strongest] ? [strongest, cheapest] : [strongest];
    return listed.map((index) => ({ ...cells[index], side, horizons: cells.map(({ horizon }) => horizon) }));
  });
}

export async function scanBars(plan: ScanPlan, monitor: Monitor): Promise<ScanResult> {
  const { dataset, accounting, inputs, end } = plan;
  if (end < FEWEST_SCANNED) throw new UserError('too-few-to-scan', { bars: Math.max(0, end), needed: FEWEST_SCANNED });
  // From here on no later bar can be reached.
  const [rows, market] = [{ start: 0, end }, sliceMarket(plan.market, { start: 0, end })];
  // A bid that falls as the spread widens is no move that a fill could gain by.
  const traded = atMid(market, accounting);
  const forward = forwardReturns(traded, accounting.fill);
  if (!forward.returns.some(Boolean)) throw new UserError('prices-never-move');
  const horizons = HORIZONS.filter((bars) => bars === 1 || bars * FEWEST_SPANS <= forward.rows.length);

  async function tell(stage: string, fraction: number): Promise<void> {
    monitor.report({ stage, fraction });
    await setImmediate();
    if (monitor.signal.aborted) throw new Cancelled();
  }

  const tested: Tested[] = [];
  let tests = 0;
  for (const values of new FeatureStream(inputs.map(({ signal }) => signal)).update(market)) {
    const signal = new Signal(values);
    const cells = signal.testEach(forward, horizons);
    tests += cells.length;
    const mayPass = cells.some(({ t }) => Math.abs(t) >= thresholdFor(tests));
    tested.push({ input: inputs[tested.length], cells, signal: mayPass ? signal : null });
    await tell('Scanning', tested.length / inputs.length);
  }
  const [threshold, cost] = [thresholdFor(tests), costOfFill(traded, accounting)];
  const { lastRows, perYear } = periodsOf(market, rows);
  const years = lastRows.length / perYear;

  const findings: Finding[] = [];
  const positions = new Float64Array(end);
  let doubtOf: ReturnType<typeof doubter> | undefined;
  for (const [index, { input, cells, signal }] of tested.entries()) {
    const passed = cells.filter(({ t }) => Math.abs(t) >= threshold);
    if (!signal || passed.length === 0) continue;
    await tell('Backtesting the findings', index / tested.length);
    doubtOf ??= doubter(traded, dataset, accounting.fill, forward);
    const follows = followsMoves(signal, forward, market.bars.close);
    for (const { side, horizon, horizons, t, halves } of worthListing(passed, signal, forward)) {
      for (let row = 0; row < end; row++) positions[row] = side * signal.meanAt(row, horizon);
      const { spread, ...breakEven } = breakEvenOf(traded, accounting, positions);
      const worth = { ...breakEven, cost: cost.withoutSpread + spread };
      const sharpe = dataset.simulated ? null : implausibleSharpe(worth, years);
      const doubt = doubtOf({ signal, horizon, t, columns: input.signal.columns });
      findings.push({
        ...{ input: input.name, horizon, t, ...worth, horizons, halves },
        stable: halves.every((half) => side * half >= IN_A_HALF),
        pattern: follows === 0 ? null : follows === side ? 'trend' : 'reversal',
        rule: ruleOf(input, side, horizon),
        formula: input.formula,
        doubt: doubt ?? (sharpe === null ? null : { code: 'implausible', sharpe }),
      });
    }
  }

  const { name, interval, simulated } = dataset;
  return {
    dataset: { name, interval, simulated },
    range: describeRows(plan.market, rows),
    findings: findings.sort((a, b) => Math.abs(b.t) - Math.abs(a.t)),
    ...{ cost: cost.whole, tests, threshold, smallestSharpe: threshold / Math.sqrt(years), horizons },
    inputs: tested
      .filter(({ cells }) => cells.length > 0)
      .map(({ input, cells }) => ({ input: input.name, t: horizons.map((_, at) => cells[at]?.t ?? null) })),
    accounting,
    warnings: [...datasetWarnings(dataset), ...spreadWarnings(market, accounting)],
  };
}
