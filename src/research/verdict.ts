// From a record's evidence and the count of trials, to its verdict.
import { type Conclusion, DEFAULT_CRITERIA, type Evidence, FEWEST_DAYS, FEWEST_TRADES } from '../contract/verdict';
import { isBeyondBelief, type Judgement, type TestResult } from '../contract/verdict';
import { describeVerdict, type Subject } from '../presentation/verdict/verdict';
import { deflatedSharpe, expectedBest, normalQuantile, probabilisticSharpe, sharpeDeviation } from './statistics';
import { annualSharpe, CONFIDENCE, hasEnoughData, hurdle, testsOf } from './verdict-tests';

const VERDICT_OF: Record<Conclusion['code'], Judgement['verdict']> = {
  'no-trade': 'unproven',
  doubted: 'suspect',
  implausible: 'suspect',
  passed: 'edge',
  'ruled-out': 'no-edge',
  failed: 'unproven',
};

/** The least annual Sharpe ratio that this many periods can confirm, if returns are normal. */
export function smallestConfirmable(periods: number, perYear: number, trials: number): number | null {
  return periods < FEWEST_DAYS ? null : hurdle(trials) * Math.sqrt(perYear / (periods - 1));
}

/** The minimum track record: how much more data would confirm an edge or rule one out, if results went on as they have. */
function dataNeeded({ moments, periods, periodsPerYear, trades }: Evidence, trials: number, minSharpe: number) {
  if (!moments) return null;
  const [{ sharpe }, deviation] = [moments, sharpeDeviation(moments)];
  const shortfall = minSharpe / Math.sqrt(periodsPerYear) - sharpe;
  const toConfirm =
    sharpe > 0 ? 1 + ((normalQuantile(CONFIDENCE) * deviation + expectedBest(trials)) / sharpe) ** 2 : Infinity;
  const toRuleOut = shortfall > 0 ? 1 + ((normalQuantile(0.975) * deviation) / shortfall) ** 2 : Infinity;
  const needed = Math.max(Math.min(toConfirm, toRuleOut), FEWEST_DAYS, (periods * FEWEST_TRADES) / trades);
  return { years: (needed - periods) / periodsPerYear, toConfirm: toConfirm < toRuleOut };
}

function conclude(evidence: Evidence, tests: TestResult[], trials: number, minSharpe: number): Conclusion {
  const { trades, sharpeInterval: interval, costsAssumed, audit } = evidence;
  if (trades === 0) return { code: 'no-trade' };

  const [doubt, sharpe] = [audit?.doubts.find(({ decisive }) => decisive), annualSharpe(evidence)];
  if (doubt) return { code: 'doubted', doubt };
  if (audit && !audit.simulated && isBeyondBelief(sharpe, interval?.low ?? 0)) return { code: 'implausible', sharpe };
  if (tests.every(({ passed }) => passed)) return { code: 'passed' };

  // A result that a fault may have lowered rules nothing out.
  const isSound = !costsAssumed && !audit?.doubts.length && !audit?.caveats.length;
  if (isSound && hasEnoughData(evidence) && interval && interval.high < minSharpe && interval.low <= 0)
    return { code: 'ruled-out', ...interval };
  return { code: 'failed', dataNeeded: dataNeeded(evidence, trials, minSharpe) };
}

export function verdictOf(
  evidence: Evidence,
  trials: number,
  minSharpe = DEFAULT_CRITERIA.minSharpe,
  subject?: Subject,
): Judgement {
  const { moments, periods, trades } = evidence;
  const deflated = moments && deflatedSharpe(moments, periods, trials);
  const tests = trades > 0 ? testsOf(evidence, trials, deflated) : [];
  const conclusion = conclude(evidence, tests, trials, minSharpe);
  return describeVerdict(
    {
      ...{ verdict: VERDICT_OF[conclusion.code], conclusion, tests, trials, minSharpe },
      probabilisticSharpe: moments && probabilisticSharpe(moments, periods),
      deflatedSharpe: deflated,
      evidence,
    },
    subject,
  );
}
