// A verdict in plain words: what was found, and what to do next.
import { joinedIn } from '../../contract/joins';
import { type Conclusion, type VerdictData, type Evidence, FEWEST_DAYS, type Judgement } from '../../contract/verdict';
import { counted, intervalEnds, money, plainMinus, plural, quoted } from '../format';
import { VERDICTS } from '../labels';
import { describeDoubt } from './doubts';
import { describeTest } from './tests';

/** What the result rests on that Holdout did not compute, if anything. */
function externalOf({ audit }: Evidence): string {
  const { file = false, columns = [] } = audit?.restsOn ?? {};
  if (file) return 'positions made elsewhere';
  const own = columns.filter((column) => !joinedIn(column));
  const joined = [...new Set(columns.flatMap((column) => joinedIn(column)?.dataset ?? []))];
  return [
    own.length > 0 && `the ${plural(own.length, 'column')} ${quoted(own)}`,
    joined.length > 0 && `the times in ${quoted(joined)}`,
  ]
    .filter(Boolean)
    .join(' and ');
}

function afterNoTrade({ costsAssumed, audit }: Evidence): string {
  if (audit?.restsOn.file)
    return "Check that the file's dates fall in this range, and that not every position is flat.";
  return costsAssumed
    ? "The costs are a guess, and may be why. State your broker's fee and slippage, and train again."
    : 'It found nothing that it expected to beat its costs. Try longer bars, more history or other inputs.';
}

function moreData({ dataNeeded }: Extract<Conclusion, { code: 'failed' }>, { ruined }: Evidence): string {
  if (ruined) return 'Trade a smaller position: only that would last long enough to say more.';
  if (!dataNeeded) return `Test it on more data: at least ${FEWEST_DAYS} days with a position are needed.`;
  const { years, toConfirm } = dataNeeded;
  if (years <= 0)
    return 'More data alone would not settle it. Do not trade it as it is: try other inputs, or longer bars.';
  const span = years >= 2 ? counted(Math.round(years), 'more year') : counted(Math.ceil(years * 365.25), 'more day');
  return `Keep it as it is, and test it on more data. If results went on like this, about ${span} would ${toConfirm ? 'be enough to judge' : 'rule out an edge'}.`;
}

/** What a verdict is of, where that changes the advice. */
export type Subject = keyof typeof AFTER_EDGE;

const AFTER_EDGE = {
  positions: 'Change nothing, and follow it in a forward test before you risk money.',
  learned:
    'Change nothing. Refit it on all bars to date, and follow that model in a forward test before you risk money.',
  refitted:
    'Change nothing, and follow it in a forward test before you risk money. The test can refit it as bars come.',
};
/** A forward test cannot follow positions that were made elsewhere. */
const AFTER_EDGE_OF_FILE = 'Change nothing, and check it on newer bars before you risk money.';

function describeConclusion(data: VerdictData, subject: Subject): [summary: string, next: string] {
  const { conclusion, evidence, minSharpe } = data;
  const [external, isLoss, amount] = [
    externalOf(evidence),
    evidence.netProfit < 0,
    money(Math.abs(evidence.netProfit)),
  ];
  const disbelieved = `The ${isLoss ? 'loss' : 'profit'} of ${amount} cannot be believed.`;
  const result = `It ${isLoss ? 'lost' : 'made'} ${amount} out of sample${evidence.ruined ? ' and ruined the account' : ''}`;
  const restsOn =
    external && ` This rests on ${external}, which Holdout did not compute: a faint leak there would pass its tests.`;
  switch (conclusion.code) {
    case 'no-trade':
      return ['It made no trade out of sample, so there is nothing to judge.', afterNoTrade(evidence)];
    case 'doubted': {
      const [finding, remedy] = describeDoubt(conclusion.doubt, evidence);
      return [`${disbelieved} ${finding}`, remedy];
    }
    case 'implausible':
      return [
        `${disbelieved} An annual Sharpe ratio of ${conclusion.sharpe.toFixed(1)} is beyond what real markets give, and nearly always means look-ahead, false prices or missing costs.`,
        `Check ${external && `${external} for look-ahead, and `}the prices and the spread against another source. If the market is simulated, mark the dataset so.`,
      ];
    case 'passed':
      return [
        `${result}, and passed every test. That is no promise that it will last.${restsOn}`,
        evidence.audit?.restsOn.file ? AFTER_EDGE_OF_FILE : AFTER_EDGE[subject],
      ];
    case 'ruled-out':
      return [
        `${result}. Its annual Sharpe ratio is between ${intervalEnds(conclusion).join(' and ')}, which rules out ${minSharpe}.${restsOn}`,
        'Do not trade it. Try other inputs, longer bars or another market; each try counts as a trial.',
      ];
    case 'failed': {
      const failed = data.tests.filter(({ passed }) => !passed);
      const labels = failed.map((test) => describeTest(test, data)[0].replace(/^./, (first) => first.toLowerCase()));
      // A window that is no edge itself gains nothing from the rest of the record.
      const mendable = failed.filter(({ code }) => code !== 'uncut' || failed.length === 1);
      const remedy = mendable.map((test) => describeTest(test, data)[3]).find(Boolean);
      return [`${result}, and failed on: ${labels.join('; ')}.${restsOn}`, remedy ?? moreData(conclusion, evidence)];
    }
  }
}

/** The words are the same in every front end, and are read by scripts too. */
export function describeVerdict(data: VerdictData, subject: Subject = 'positions'): Judgement {
  const [summary, next] = describeConclusion(data, subject).map(plainMinus);
  const tests = data.tests.map((test) => {
    const [label, needs, figure] = describeTest(test, data);
    return { ...test, label, needs, figure: plainMinus(figure) };
  });
  const results = tests.map(
    ({ label, needs, figure, passed }) => `${passed ? 'Passed' : 'Failed'}. ${label}: ${figure}; it needs ${needs}.`,
  );
  const heading = data.conclusion.code === 'no-trade' ? 'Did not trade' : VERDICTS[data.verdict];
  return { ...data, heading, summary, next, tests, reasons: [summary, ...results, next] };
}
