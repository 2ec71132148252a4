// The tests that an edge must pass.
import { type Audit, BELIEVABLE_SHARPE, type Evidence, FEWEST_DAYS, FEWEST_TRADES } from '../contract/verdict';
import { type Cause, MOST_PARTICIPATION, type TestResult } from '../contract/verdict';
import { mean, sampleDeviation } from '../trading/ratios';
import { deflatedSharpe, expectedBest, normalQuantile } from './statistics';

export const CONFIDENCE = 0.95;
/** Above 95%, so that a test which is only nearly exact still passes under one record in twenty by luck. */
const TIMING_CONFIDENCE = 0.97;

/** The z-score that a result must clear, after this many trials. */
export const hurdle = (trials: number): number => normalQuantile(CONFIDENCE) + expectedBest(trials);

export const annualSharpe = ({ moments, periodsPerYear }: Evidence): number =>
  (moments?.sharpe ?? 0) * Math.sqrt(periodsPerYear);

export const hasEnoughData = ({ periods, trades }: Evidence): boolean =>
  periods >= FEWEST_DAYS && trades >= FEWEST_TRADES;

const atLeast = (code: TestResult['code'], value: number | null, threshold: number): TestResult => ({
  ...{ code, value, threshold },
  passed: value !== null && value >= threshold,
});

const profitable = (code: TestResult['code'], value: number): TestResult => ({ code, value, passed: value > 0 });

function permutationTests({ own, copies }: Evidence['shifted'], trials: number): TestResult[] {
  // Rounding must not break a tie in the record's favour.
  const beaten = copies.filter((copy) => own - copy > 1e-9 * Math.abs(own)).length / copies.length || 0;
  const z = beaten > 0 ? (own - mean(copies)) / sampleDeviation(copies) : 0;
  return [
    { code: 'timing', value: beaten, threshold: TIMING_CONFIDENCE, passed: beaten > TIMING_CONFIDENCE },
    // In a rising market any long-leaning record has a fine Sharpe ratio, and the best of twenty beats 95% of its copies.
    ...(trials > 1 ? [atLeast('timing-after-trials', z, hurdle(trials))] : []),
  ];
}

function delayTests({ lateProfit, lateTicksProfit, stopsAtCloseProfit, audit }: Evidence): TestResult[] {
  const tests = [profitable('late', lateProfit)];
  if (audit?.fragileAfter !== undefined) tests.push({ code: 'fragile', value: audit.fragileAfter, passed: false });
  // A bounce between bid and ask.
  if (lateTicksProfit !== undefined) tests.push(profitable('late-ticks', lateTicksProfit));
  if (stopsAtCloseProfit !== undefined) tests.push(profitable('stops-at-close', stopsAtCloseProfit));
  return tests;
}

function volumeTests({ capacity }: Evidence): TestResult[] {
  if (!capacity) return [];
  const value = capacity.participation;
  return [{ code: 'volume', value, threshold: MOST_PARTICIPATION, passed: value <= MOST_PARTICIPATION }];
}

/** Whether the result can be believed at all. */
function auditTests(evidence: Evidence, audit: Audit): TestResult[] {
  const { simulated, restsOn, doubts, spread, caveats } = audit;
  const isExternal = restsOn.file || restsOn.columns.length > 0;
  const testOf = ({ code }: Cause): TestResult['code'] => {
    if (code === 'unsettled-jumps') return 'jumps';
    // Built-in features cannot see ahead, so their foresight is a fault of the prices.
    return ['false-prices', 'foreseen-jumps', 'out-of-step'].includes(code) || !isExternal ? 'prices' : 'look-ahead';
  };
  const ofDoubts = (code: TestResult['code']): TestResult => {
    const doubt = doubts.find(({ cause }) => testOf(cause) === code);
    return { code, doubt, passed: !doubt };
  };
  const tests = [ofDoubts('prices')];
  if (!ofDoubts('jumps').passed) tests.push(ofDoubts('jumps'));
  if (isExternal) tests.push(ofDoubts('look-ahead'));
  if (spread) tests.push(atLeast('spread', spread.charged, spread.cost));
  if (!simulated) {
    const sharpe = annualSharpe(evidence);
    const value = evidence.moments && sharpe;
    tests.push({ code: 'plausible', value, threshold: BELIEVABLE_SHARPE, passed: sharpe <= BELIEVABLE_SHARPE });
  }
  return [...tests, ...caveats.map((code) => ({ code, passed: false }))];
}

export function testsOf(evidence: Evidence, trials: number, deflated: number | null): TestResult[] {
  const { costsAssumed, ruined, audit, uncut } = evidence;
  const [doubled] = evidence.profitByCost.filter(({ multiple }) => multiple === 2);
  const ofSharpe = atLeast('deflated-sharpe', deflated, CONFIDENCE);
  return [
    { code: 'costs', passed: !costsAssumed },
    ...(audit ? auditTests(evidence, audit) : [{ code: 'not-audited', passed: false } as const]),
    { code: 'enough-data', passed: hasEnoughData(evidence) },
    { ...ofSharpe, passed: ofSharpe.passed && !ruined },
    ...permutationTests(evidence.shifted, trials),
    ...delayTests(evidence),
    profitable('doubled-costs', doubled.netProfit),
    ...volumeTests(evidence),
    // Any record has a good window.
    ...(uncut
      ? [atLeast('uncut', uncut.moments && deflatedSharpe(uncut.moments, uncut.periods, trials), CONFIDENCE)]
      : []),
  ];
}
