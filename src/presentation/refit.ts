// What is said of a refitted model, wherever it is shown.
import { EXIT_RATE, type Outlook } from '../contract/expectation';
import { type Model, type ModelInfo, refitWarnings } from '../contract/models';
import type { Refitted } from '../contract/refitted';
import { spanning } from '../contract/results';
import type { Judgement } from '../contract/verdict';
import { counted, percent, signed } from './format';
import { say } from './messages';
import type { Panel } from './panels';
import { describeCandidate } from './results';
import { formatRange } from './times';

/** After "Refit of": "btc-study: Edge". */
export const refitLabel = ({ record }: Refitted, heading = 'not judged'): string => `${record.name}: ${heading}`;

const recordName = ({ record }: Pick<Refitted, 'record'>): string => `the ${record.kind} "${record.name}"`;

/** Over the figures that it carries. */
export const recordTitle = ({ record }: Pick<Refitted, 'record'>): string =>
  record.kind === 'study' ? "Its study's test ranges" : "Its first model's test range";

export function describeRefitted(
  { ranges: { train, validation } }: Pick<ModelInfo, 'ranges'>,
  refitted: Refitted,
): string {
  const { recipe, chosen, record, isOtherMarket } = refitted;
  const { seeds, candidates } = recipe;
  const [learned, tested] = [spanning(train, validation ?? train), record.evidence.range].map((range) =>
    formatRange(range),
  );
  return [
    `Refitted on ${learned}${seeds.length > 1 ? `, as an ensemble of ${seeds.length} seeds` : ''}.`,
    candidates.length > 1 &&
      `Of ${counted(candidates.length, 'setting')}, ${describeCandidate(candidates[chosen])} made most on the latest validation range.`,
    isOtherMarket
      ? `Its recipe is that of ${recordName(refitted)}, and has not been tested on these prices.`
      : `It has no test of its own. Its verdict and figures are those of ${recordName(refitted)}, from ${tested}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** For a refit on another market, of which the record's profit and passed tests are not true. */
export function asUntested(judgement: Judgement): Judgement {
  const summary = 'It has no result out of sample on these prices.';
  const next = 'Run a study on this dataset, and refit that.';
  const tests = judgement.tests.filter(({ code }) => code === 'refit-differs');
  return { ...judgement, summary, next, tests, reasons: [summary, next] };
}

export const outlookTable = (outlook: Outlook): NonNullable<Panel['table']> => ({
  headings: ['Expected net profit after', 'Low', 'Middle', 'High'].map((text) => ({ text })),
  words: 1,
  rows: outlook.map(({ months, low, middle, high }) => [
    { text: counted(months, 'month') },
    ...[low, middle, high].map((fraction) => ({ text: signed(fraction, percent) })),
  ]),
});

export const outlookNote = ({ verdict, trials = 1 }: Pick<Model, 'verdict' | 'trials'>): string =>
  [
    `In percent of the capital. If the future is like the test, about 1 path in ${1 / EXIT_RATE} leaves this range at some time in its first year.`,
    verdict !== 'edge' && 'The middle only repeats the test, which did not show an edge.',
    trials > 1 && `If you chose it as the best of ${counted(trials, 'trial')}, expect less.`,
  ]
    .filter(Boolean)
    .join(' ');

/** For a file that is read with no Holdout to judge it again. */
export function describeCarried(model: Model, refitted: Refitted): string {
  const verdict = `When it was exported, its verdict was "${model.heading}", after ${counted(model.trials ?? 1, 'trial')}.`;
  const warnings = refitWarnings(model).map((warning) => say(warning, 'cli'));
  const inSample = 'Its profit on the bars that it learned from is no result.';
  return [describeRefitted(model, refitted), verdict, ...warnings, inSample].join(' ');
}
