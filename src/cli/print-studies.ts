import type { Candidate, Study } from '../contract/studies';
import { endsOf, spanning } from '../contract/results';
import { fixed, floored, intervalEnds, money, roughDuration } from '../presentation/format';
import { formatFigure, formatMetric, markRuin } from '../presentation/metrics';
import { textRows } from '../presentation/panels';
import { benchmarkOf, costsAndSizing, describeCandidate } from '../presentation/results';
import { rivalsPanel } from '../presentation/rivals';
import { inputsText } from './print-inputs';
import { contributionsText, metricsTable } from './print-models';
import { nextStepsText } from './print-scan';
import { verdictText } from './print-verdict';
import type { Printers } from './printers';
import { paragraphs, table, unreadableLines } from './table';

function foldTable({ byFold, folds, candidates, axes, verdict, accounting, buyAndHold: held }: Study): string {
  const settingsOf = (candidate: Candidate): string[] => (axes.length > 0 ? [describeCandidate(candidate)] : []);
  const rows = byFold.map(({ chosen, validationProfits, netProfit, buyAndHold, trades }, fold) => [
    `${fold + 1}`,
    endsOf(folds[fold].test)[0],
    ...settingsOf(candidates[chosen]),
    ...[validationProfits[chosen], netProfit, buyAndHold].map((profit) => formatMetric('netProfit', profit)),
    formatMetric('trades', trades),
  ]);
  const headings = [
    'Fold',
    'Test from',
    ...(axes.length > 0 ? ['Chosen'] : []),
    'Validation',
    verdict === 'suspect' ? 'Test (suspect)' : 'Test',
    markRuin(benchmarkOf(accounting).label, held),
    'Trades',
  ];
  return table([headings, ...rows], axes.length > 0 ? 3 : 2);
}

function rivalsText(study: Study): string | false {
  const { lead, table: cells, terms = [], note } = rivalsPanel(study) ?? {};
  if (!cells) return study.finished && `It has no rivals yet. Add them with: holdout studies resume "${study.name}"`;
  return paragraphs(
    lead,
    table(textRows({ table: cells })),
    table(
      terms.map(({ name, text }) => [name, text]),
      2,
    ),
    note,
  );
}

function report(study: Study): string {
  const { name, dataset, runs, evidence, metrics, buyAndHold, equity, accounting } = study;
  const [lowest, highest] = [equity.lowestSeed, equity.highestSeed].map(
    (curve) => (curve.at(-1) ?? NaN) - accounting.capital,
  );
  const interval = evidence?.sharpeInterval;
  const mark = study.verdict === 'suspect' ? ' (suspect)' : '';
  return paragraphs(
    `The study "${name}" of ${dataset.name}${dataset.simulated ? ' (a simulated market)' : ''}: ${runs.done} of ${runs.total} runs done.`,
    verdictText(study),
    study.byFold.length > 0 && foldTable(study),
    evidence &&
      metrics &&
      buyAndHold &&
      metricsTable([{ title: 'Joined test ranges', range: evidence.range, metrics, buyAndHold }], accounting),
    study.finished &&
      table(
        [
          ['Net profit of single seeds', `${money(lowest)} to ${money(highest)}${mark}`],
          ['Annual Sharpe, 95% interval', interval ? `${intervalEnds(interval).join(' to ')}${mark}` : 'n/a'],
          [
            'Probabilistic Sharpe',
            typeof study.probabilisticSharpe === 'number' ? floored(study.probabilisticSharpe, 3) : 'n/a',
          ],
          ['Probability of overfitting', study.pbo === null ? 'n/a: no distinct settings' : fixed(study.pbo, 2)],
        ],
        2,
      ),
    contributionsText(study),
    rivalsText(study),
    inputsText(study),
    costsAndSizing(accounting),
    ...study.warnings,
    !study.finished && `Go on with: holdout studies resume "${name}"`,
    study.finished &&
      (study.model
        ? `The last fold's ensemble is saved as the model "${study.model}".`
        : "The model of the last fold's ensemble was deleted."),
    study.verdict === 'edge' &&
      `For a model that has learned from all bars to date: holdout refit "${name}"\n` +
        `To refit it and begin a forward test: holdout forward start --study "${name}" --name NAME`,
    nextStepsText(study.nextSteps),
  );
}

export const studyPrinters: Printers = {
  study: report,
  resumeStudy: report,
  showStudy: report,
  planStudy: ({ runs, folds, seeds, candidates, seconds, trials, smallestSharpe, accounting, warnings }) =>
    [
      `${runs} runs (folds ${folds.length}, seeds ${seeds.length}, settings ${candidates.length}), in about ${roughDuration(seconds)}.`,
      `It tests from ${endsOf(spanning(folds[0].test, folds[folds.length - 1].test)).join(' to ')}, as trial ${trials} on these dates.`,
      smallestSharpe === null
        ? 'That is under 20 days, too few to confirm any edge.'
        : `The smallest annual Sharpe ratio that it can confirm is ${fixed(smallestSharpe, 2)}.`,
      costsAndSizing(accounting),
      ...warnings,
    ].join('\n'),
  listStudies: ({ studies, unreadable }) => {
    const rows = studies.map(({ name, dataset, heading, runs, metrics }) => [
      name,
      dataset.simulated ? `${dataset.name} (simulated)` : dataset.name,
      heading ?? `${runs.done} of ${runs.total} runs`,
      formatFigure('netProfit', metrics),
    ]);
    const listing =
      rows.length > 0
        ? table([['Study', 'Dataset', 'Verdict', 'Net profit'], ...rows], 3)
        : 'No studies yet. Try "holdout study".';
    return paragraphs(listing, unreadableLines(unreadable));
  },
  exportStudy: ({ file }) => `Wrote ${file}.`,
  deleteStudy: ({ deleted }) => `Deleted "${deleted}".`,
};
