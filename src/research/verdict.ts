import { formatMetric } from '../contract/metrics';
import { type Evidence, type Judgement, LATE_TICKS } from '../contract/verdict';
import { mean, sampleDeviation } from '../trading/ratios';
import { deflatedSharpe, expectedBest, normalQuantile, probabilisticSharpe, sharpeSpread } from './statistics';

const FEWEST_DAYS = 20;
const FEWEST_TRADES = 30;
const CONFIDENCE = 0.95;
/** The yearly Sharpe ratio worth finding. */
const WORTHWHILE = 1;

const money = (value: number): string => formatMetric('netProfit', value);
const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
/** Rounded down, so that a figure which fails never prints as one that passes. */
const floored = (value: number, digits: number): string =>
  (Math.floor(value * 10 ** digits) / 10 ** digits).toFixed(digits);

/** How many standard errors a result must clear, after this many trials. */
const hurdle = (trials: number): number => normalQuantile(CONFIDENCE) + expectedBest(trials);

/** The least yearly Sharpe ratio that this many periods can confirm, if returns are normal. */
export function smallestConfirmable(periods: number, perYear: number, trials: number): number | null {
  return periods < FEWEST_DAYS ? null : hurdle(trials) * Math.sqrt(perYear / (periods - 1));
}

function shiftTests({ own, copies }: Evidence['shifted'], trials: number): Judgement['tests'] {
  // Rounding must not break a tie in the record's favour.
  const beaten = copies.filter((copy) => own - copy > 1e-9 * Math.abs(own)).length / copies.length;
  const lead = beaten > 0 ? (own - mean(copies)) / sampleDeviation(copies) : 0;
  const timing = {
    label: 'Timing',
    needs: 'more profit than over 95% of its own copies, shifted in time',
    figure: copies.length > 1 ? `beat ${floored(100 * beaten, 1)}% of ${copies.length}` : 'too short to shift',
    // With the record itself among them, beating just 95% of 200 would pass 11 in 201 by luck.
    passed: copies.length > 1 && beaten > CONFIDENCE,
  };
  // In a rising market any long-leaning record has a fine Sharpe ratio, and the best of twenty beats 95% of its copies.
  const afterTrials = {
    label: 'Timing, after trials',
    needs: `a lead over those copies of ${hurdle(trials).toFixed(2)} of their deviations`,
    figure: Number.isFinite(lead) ? floored(lead, 2) : 'n/a',
    passed: lead >= hurdle(trials),
  };
  return trials > 1 ? [timing, afterTrials] : [timing];
}

/** For two easy ways to fool the other tests: a bounce between bid and ask, and a window picked for its result. */
function specialTests({ lateTicksProfit, uncut }: Evidence, trials: number): Judgement['tests'] {
  const tests = [];
  if (lateTicksProfit !== undefined) {
    const label = `Fills up to ${LATE_TICKS.at(-1)} trades late`;
    tests.push({
      label,
      needs: 'a profit, or it is only the spread',
      figure: money(lateTicksProfit),
      passed: lateTicksProfit > 0,
    });
  }
  if (uncut) {
    const deflated = uncut.moments && deflatedSharpe(uncut.moments, uncut.periods, trials);
    tests.push({
      label: 'The uncut record',
      needs: `a deflated Sharpe of ${CONFIDENCE} too, since any record has a good window`,
      figure: deflated === null ? 'n/a' : floored(deflated, 3),
      passed: deflated !== null && deflated >= CONFIDENCE,
    });
  }
  return tests;
}

function testsOf(evidence: Evidence, trials: number, deflated: number | null): Judgement['tests'] {
  const { periods, trades, costsAssumed, lateProfit, ruined } = evidence;
  const [{ netProfit: doubled }] = evidence.profitByCost.filter(({ multiple }) => multiple === 2);
  return [
    {
      label: 'Costs',
      needs: 'costs that you set or confirmed',
      figure: costsAssumed ? 'assumed' : 'set',
      passed: !costsAssumed,
    },
    {
      label: 'Enough data',
      needs: `${FEWEST_DAYS} days and ${FEWEST_TRADES} trades`,
      figure: `${counted(periods, evidence.periodsPerYear < 100 ? 'bar' : 'day')}, ${counted(trades, 'trade')}`,
      passed: periods >= FEWEST_DAYS && trades >= FEWEST_TRADES,
    },
    {
      label: 'Deflated Sharpe',
      needs: `${CONFIDENCE} or more`,
      figure: `${deflated === null ? 'n/a' : floored(deflated, 3)} after ${counted(trials, 'trial')}`,
      passed: !ruined && deflated !== null && deflated >= CONFIDENCE,
    },
    ...shiftTests(evidence.shifted, trials),
    { label: 'Fills a bar late', needs: 'a profit', figure: money(lateProfit), passed: lateProfit > 0 },
    { label: 'Costs doubled', needs: 'a profit', figure: money(doubled), passed: doubled > 0 },
    ...specialTests(evidence, trials),
  ];
}

/** How much more data would confirm an edge or rule one out, if results went on as they have. */
function dataNeeded({ moments, periods, periodsPerYear, trades, ruined }: Evidence, trials: number): string {
  if (ruined) return 'Only a smaller position would last long enough to say more.';
  if (!moments) return `At least ${FEWEST_DAYS} days are needed to say more.`;
  const { sharpe } = moments;
  const spread = sharpeSpread(moments);
  const shortfall = WORTHWHILE / Math.sqrt(periodsPerYear) - sharpe;
  const toConfirm =
    sharpe > 0 ? 1 + ((normalQuantile(CONFIDENCE) * spread + expectedBest(trials)) / sharpe) ** 2 : Infinity;
  const toRuleOut = shortfall > 0 ? 1 + ((normalQuantile(0.975) * spread) / shortfall) ** 2 : Infinity;
  const withTrades = Math.max(toConfirm, FEWEST_DAYS, (periods * FEWEST_TRADES) / trades);
  const more = Math.min(withTrades, Math.max(toRuleOut, FEWEST_DAYS)) - periods;
  if (more <= 0) return 'More data alone would not settle it.';
  const years = more / periodsPerYear;
  const span = years >= 2 ? counted(Math.round(years), 'more year') : counted(Math.ceil(years * 365.25), 'more day');
  return `If results went on like this, about ${span} of data would ${withTrades < toRuleOut ? 'be enough to judge' : 'rule out an edge'}.`;
}

function conclude(
  evidence: Evidence,
  tests: Judgement['tests'],
  trials: number,
): Pick<Judgement, 'verdict' | 'summary'> {
  const { trades, netProfit, sharpeInterval, ruined } = evidence;
  const failed = tests.filter(({ passed }) => !passed).map(({ label }) => label[0].toLowerCase() + label.slice(1));
  const result = `It ${netProfit < 0 ? 'lost' : 'made'} ${money(Math.abs(netProfit))} out of sample${ruined ? ' and ruined the account' : ''}`;
  if (trades === 0) return { verdict: 'no-edge', summary: 'It made no trade out of sample.' };
  if (failed.length === 0)
    return { verdict: 'edge', summary: `${result}, and passed every test. That is no promise that it will last.` };
  if (sharpeInterval && sharpeInterval.high < WORTHWHILE) {
    const [low, high] = [sharpeInterval.low, sharpeInterval.high].map((ratio) => floored(ratio, 2));
    return {
      verdict: 'no-edge',
      summary: `${result}. Its yearly Sharpe ratio is between ${low} and ${high}, which rules out ${WORTHWHILE}.`,
    };
  }
  return {
    verdict: 'unproven',
    summary: `${result}, and failed on: ${failed.join('; ')}. ${dataNeeded(evidence, trials)}`,
  };
}

export function verdictOf(evidence: Evidence, trials: number): Judgement {
  const { moments, periods } = evidence;
  const deflated = moments && deflatedSharpe(moments, periods, trials);
  const tests = testsOf(evidence, trials, deflated);
  const { verdict, summary } = conclude(evidence, tests, trials);
  const sentences = tests.map(
    ({ label, needs, figure, passed }) => `${passed ? 'Passed' : 'Failed'}. ${label}: ${figure}; it needs ${needs}.`,
  );
  return {
    verdict,
    summary,
    tests,
    reasons: [summary, ...sentences],
    trials,
    probabilisticSharpe: moments && probabilisticSharpe(moments, periods),
    deflatedSharpe: deflated,
    evidence,
  };
}
