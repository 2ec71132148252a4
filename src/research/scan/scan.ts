// Tests every input at every horizon, and describes those that pass.
import { setImmediate } from 'node:timers/promises';
import { datasetWarnings } from '../../contract/dataset-warnings';
import type { Dataset } from '../../contract/datasets';
import { Cancelled, UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import { joinedIn } from '../../contract/joins';
import type { AccountConfig } from '../../contract/results';
import { type Finding, type ScanResult } from '../../contract/scan';
import { FeatureStream } from '../../features/stream';
import type { Market } from '../../market/bars';
import { periodsOf } from '../../market/calendar';
import { describeRows, sliceMarket } from '../../market/ranges';
import { spreadWarnings } from '../../simulation/cost-warnings';
import { atMid } from '../../trading/spread';
import { normalQuantile } from '../statistics';
import { costOfFill } from './break-even';
import { examiner, worthListing } from './findings';
import { forwardReturns } from './forward-returns';
import type { ScanInput } from './inputs';
import { Signal, type TestOutcome } from './predictive-test';

/** Under 5%, so that tests which are only nearly exact still give noise a finding less than one time in twenty. */
const LEVEL = 0.03;
const HORIZONS = [1, 2, 4, 8, 16, 32, 64, 128];
/** A horizon must fit into the bars this many times. */
const FEWEST_SPANS = 30;
export const FEWEST_SCANNED = 100;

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
  for (const values of new FeatureStream(inputs.map(({ score }) => score)).update(market)) {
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

  const passed = tested.flatMap(({ input, signal, cells }) =>
    signal ? [{ input, signal, cells: cells.filter(({ t }) => Math.abs(t) >= threshold) }] : [],
  );
  const listed = worthListing(passed, forward);
  const findings: Finding[] = [];
  let examine: ReturnType<typeof examiner> | undefined;
  for (const one of listed) {
    await tell('Backtesting the findings', findings.length / listed.length);
    examine ??= examiner({ dataset, market: traded, accounting, forward, years });
    findings.push(examine(one));
  }

  // A column that leaks is told of by its findings.
  const joined = inputs.flatMap(({ score }) => score.columns.filter(joinedIn));
  const { name, interval, simulated } = dataset;
  return {
    dataset: { name, interval, simulated },
    range: describeRows(plan.market, rows),
    findings,
    ...{ cost: cost.whole, tests, threshold, smallestSharpe: threshold / Math.sqrt(years), horizons },
    inputs: tested
      .filter(({ cells }) => cells.length > 0)
      .map(({ input, cells }) => ({ input: input.name, t: horizons.map((_, at) => cells[at]?.t ?? null) })),
    accounting,
    warnings: [...datasetWarnings(dataset, joined), ...spreadWarnings(market, accounting)],
  };
}
