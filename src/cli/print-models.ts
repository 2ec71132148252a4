import type { Contributions } from '../contract/contributions';
import type { TrainingPoint } from '../contract/events';
import type { Metrics } from '../contract/metrics';
import { type Model, resultOf, TRASH_DAYS } from '../contract/models';
import type { Output } from '../contract/operations';
import type { Refitted } from '../contract/refitted';
import { type AccountConfig, endsOf, type Range, RANGE_NAMES } from '../contract/results';
import type { TrainedModel } from '../contract/training';
import { contributionPanels } from '../presentation/contributions';
import { fixed, grouped, percentDone } from '../presentation/format';
import { LAST_FOLD_CAUTION, PUBLISHED_CAUTION } from '../presentation/labels';
import { formatFigure, formatMetric, markRuin, METRICS, metricsShown } from '../presentation/metrics';
import { textRows } from '../presentation/panels';
import { updateReadings } from '../presentation/readings';
import { describeRefitted, outlookNote, outlookTable, recordTitle, refitLabel } from '../presentation/refit';
import {
  benchmarkOf,
  costsAndSizing,
  describeAccount,
  describeAge,
  describeBars,
  describeOwnCosts,
  describeRefit,
} from '../presentation/results';
import { describeLevels } from '../presentation/stops';
import { inputsText } from './print-inputs';
import { verdictText } from './print-verdict';
import { describeHoldings, describePosition, describeSince } from '../presentation/positions';
import type { Printers } from './printers';
import { paragraphs, table, unreadableLines } from './table';

interface Column {
  title: string;
  range: Range;
  metrics: Metrics;
  buyAndHold: Metrics;
}

export function metricsTable(columns: Column[], accounting: AccountConfig): string {
  const row = (label: string, cell: (column: Column) => string): string[] => [label, ...columns.map(cell)];
  const figures = metricsShown(columns.map(({ metrics }) => metrics)).map((name) =>
    row(METRICS[name].label, ({ metrics }) => formatFigure(name, metrics)),
  );
  const benchmark = benchmarkOf(accounting).label;
  const remarks = columns.flatMap(({ title, metrics, buyAndHold }) => {
    const reasons = [...new Set(Object.values(metrics.undefinedBecause))];
    return [
      ...(metrics.ruinedAt
        ? [`${title}: equity reached zero at ${metrics.ruinedAt}, and the account was closed out.`]
        : []),
      ...(buyAndHold.ruinedAt
        ? [`${title}: ${benchmark.toLowerCase()} was ruined at ${buyAndHold.ruinedAt}, and its figure ends there.`]
        : []),
      ...(reasons.length > 0 ? [`${title}: n/a because ${reasons.join('; ')}.`] : []),
    ];
  });
  const rows = [
    row('', ({ title }) => title),
    row('From', ({ range }) => endsOf(range)[0]),
    row('Bars', ({ range }) => grouped(range.end - range.start)),
    figures[0],
    row(benchmark, ({ buyAndHold }) => markRuin(formatMetric('netProfit', buyAndHold.netProfit), buyAndHold)),
    ...figures.slice(1),
  ];
  return paragraphs(table(rows), remarks.join('\n'));
}

const MEMBERS_AT_EACH_END = 5;

/** A basket's classes, and its best and worst few members. `--json` has them all. */
export function contributionsText({
  contributions,
  metrics,
}: {
  contributions?: Contributions;
  metrics: Metrics | null;
}) {
  const isSuspect = Boolean(metrics?.suspect);
  const panels = contributions ? contributionPanels(contributions, isSuspect, MEMBERS_AT_EACH_END) : [];
  return paragraphs(
    ...panels.map((panel) => {
      const [[, ...headings], ...rows] = textRows(panel);
      return table([[panel.title, ...headings], ...rows]);
    }),
  );
}

const TITLES = { train: 'Train (in sample)', validation: 'Validation (in sample)', test: 'Test' };

const NOT_REPEATABLE = 'The async schedule is not repeatable: the same seed gives other weights each time.';

function lastReadings(point: TrainingPoint | undefined): string | undefined {
  const readings = point && updateReadings(point);
  return readings && `At the end of training: ${readings}.`;
}

function trained(model: TrainedModel): string {
  const { name, dataset, published } = model;
  const columns = RANGE_NAMES.flatMap((rangeName) => {
    const [range, metrics, buyAndHold] = [
      model.ranges[rangeName],
      model.metrics[rangeName],
      model.buyAndHold[rangeName],
    ];
    return range && metrics && buyAndHold ? [{ title: TITLES[rangeName], range, metrics, buyAndHold }] : [];
  });
  return paragraphs(
    `${model.preset} on ${dataset.name}${dataset.simulated ? ' (a simulated market)' : ''}: ${grouped(model.steps)} steps at ` +
      `${grouped(model.stepsPerSecond)} a second on ${model.backend}; kept the weights of step ${grouped(model.chosenStep)}.`,
    ...(model.trainingNotes ?? []),
    metricsTable(columns, model.accounting),
    describeRefit(model),
    verdictText(model) ?? model.metrics.test?.suspect,
    ...model.warnings,
    inputsText(model),
    costsAndSizing(model.accounting),
    published &&
      `As the post counts: train ${fixed(published.trainReturnSum, 4)}, test ${fixed(published.testReturnSum, 4)}, ` +
        `buy and hold in test ${fixed(published.testBuyAndHoldSum, 4)}. ${PUBLISHED_CAUTION}`,
    lastReadings(model.curve.at(-1)),
    ...model.diagnoses.map(({ finding, advice }) => `${finding} ${advice}`),
    !model.repeatable && NOT_REPEATABLE,
    model.stopped && `Stopped early. Go on with: holdout resume "${name}"`,
    `Saved "${name}" as ${model.file}`,
  );
}

/** None of its own figures are shown, since all are in sample. */
function refittedText(model: Output<'refit'> & Partial<TrainedModel>, refitted: Refitted): string {
  const { name, preset, dataset, outlook } = model;
  const { record, isOtherMarket } = refitted;
  const column = { ...record, title: recordTitle(refitted), range: record.evidence.range };
  return paragraphs(
    `${preset} on ${dataset.name}${dataset.simulated ? ' (a simulated market)' : ''}. ${describeRefitted(model, refitted)}`,
    ...(model.trainingNotes ?? []),
    !isOtherMarket && metricsTable([column], record.accounting),
    verdictText(model),
    outlook && `${table(textRows({ table: outlookTable(outlook) }))}\n${outlookNote(model)}`,
    ...model.warnings,
    inputsText(model),
    costsAndSizing(model.accounting),
    !model.repeatable && NOT_REPEATABLE,
    model.verdict === 'edge' && `For a forward test: holdout forward start "${name}" --name NAME`,
    `Saved "${name}" as ${model.file}`,
  );
}

const opened = (model: Output<'refit'> & Partial<TrainedModel>): string =>
  model.refitted ? refittedText(model, model.refitted) : trained(model);

function markedName({ name, stopped, isLastFold, refitted, heading }: Model): string {
  if (refitted) return `${name} (refit of ${refitLabel(refitted, heading)})`;
  return stopped ? `${name} (stopped)` : isLastFold ? `${name} (a study's last fold only)` : name;
}

function modelTable(models: Model[]): string {
  const rows = models.map((model) => [
    markedName(model),
    model.preset,
    model.dataset.simulated ? `${model.dataset.name} (simulated)` : model.dataset.name,
    ...(['netProfit', 'sharpe', 'trades'] as const).map((metric) => formatFigure(metric, resultOf(model).metrics)),
  ]);
  return table([['Model', 'Preset', 'Dataset', 'Test profit', 'Test Sharpe', 'Test trades'], ...rows], 3);
}

function shown(model: Output<'showModel'>): string {
  const { tags = [], notes, ancestors, settings } = model;
  return paragraphs(
    opened({ ...model, warnings: [...(model.isLastFold ? [LAST_FOLD_CAUTION] : []), ...model.warnings] }),
    ancestors.length > 0 && `Trained further from ${ancestors.map(({ name }) => `"${name}"`).join(', from ')}.`,
    table(
      Object.entries(settings).map(([key, value]) => {
        const own = describeOwnCosts(model.accounting, key);
        return [key, own ? `each member's own: ${own}` : String(value)];
      }),
      2,
    ),
    tags.length > 0 && `Tags: ${tags.join(', ')}`,
    notes,
  );
}

function compared({ models, differences, warnings }: Output<'compareModels'>): string {
  const names = models.map(({ name }) => name);
  const results = metricsShown(models.map((model) => resultOf(model).metrics)).map((metric) => [
    METRICS[metric].label,
    ...models.map((model) => formatFigure(metric, resultOf(model).metrics)),
  ]);
  return paragraphs(
    differences.length > 0
      ? table([
          ['Differs', ...names],
          ...differences.map(({ key, values }) => [key, ...values.map((value) => value ?? 'n/a')]),
        ])
      : 'Their settings are the same.',
    table([['Test range', ...models.map(markedName)], ...results]),
    models.map(({ name, accounting }) => `Costs and sizing of ${name}: ${describeAccount(accounting)}.`).join('\n'),
    ...warnings,
  );
}

/** Only what is judged is out of sample. */
function backtestTitle({ range, evidence }: Pick<Output<'backtest'>, 'range' | 'evidence'>): string {
  if (!evidence) return 'Backtest (in sample)';
  const isWhole = evidence.range.start === range.start && evidence.range.end === range.end;
  return isWhole ? 'Backtest' : 'Backtest (partly in sample)';
}

export const modelPrinters: Printers = {
  showModel: shown,
  compareModels: compared,
  renameModel: (model) => modelTable([model]),
  duplicateModel: (model) => modelTable([model]),
  editModel: ({ name, tags = [], notes }) => paragraphs(`Saved "${name}". Tags: ${tags.join(', ') || 'none'}.`, notes),
  lastPosition: ({ dataset, time, age, position, weight, members, since, dates, warnings, ...levels }) =>
    paragraphs(
      `${members ? describeHoldings(members) : describePosition(position, weight)} at the close of the bar of ${dates?.time ?? time} in "${dataset}". ${describeSince({ position, members }, dates?.since ?? since)} ${describeAge(age)}`,
      describeLevels(levels),
      members &&
        table([
          ['Symbol', 'Position', 'Weight'],
          ...members.map((own) => [own.symbol, fixed(own.position, 3), `${fixed(100 * own.weight, 2)}%`]),
        ]),
      ...warnings,
    ),
  train: trained,
  resume: trained,
  demo: trained,
  refit: opened,
  backtest: ({ warnings, accounting, ...column }) =>
    paragraphs(
      metricsTable([{ title: backtestTitle(column), ...column }], accounting),
      contributionsText(column),
      verdictText(column),
      costsAndSizing(accounting),
      describeBars({ ...column, accounting }),
      ...warnings,
    ),
  listModels: ({ models, unreadable }) =>
    paragraphs(
      models.length > 0 ? modelTable(models) : 'No models yet. Try "holdout demo".',
      unreadableLines(unreadable),
    ),
  exportModel: ({ file, beside, description }) => paragraphs(`Wrote ${[file, ...beside].join(' and ')}`, description),
  importModel: (model) => modelTable([model]),
  deleteModel: ({ deleted, restorable }) =>
    restorable
      ? `Deleted "${deleted}". It stays in the workspace's trash for ${TRASH_DAYS} days. Undo this with: holdout models restore "${deleted}"`
      : `Deleted "${deleted}" for good: the disk is too full to keep it in the trash.`,
  restoreModel: ({ restored }) => `Restored as "${restored}".`,
  listTrash: ({ models }) =>
    models.length > 0
      ? table([['Model', 'Deleted or replaced'], ...models.map(({ name, deletedAt }) => [name, deletedAt])], 2)
      : "The workspace's trash is empty.",
  emptyTrash: ({ deleted }) =>
    deleted.length > 0 ? `Removed for good: ${deleted.join(', ')}.` : 'The trash was empty.',
  listUnfinished: ({ runs, unreadable }) => {
    const rows = runs.map(({ name, preset, dataset, paused, fraction }) => [
      ...[name, preset, dataset],
      paused ? 'paused' : 'not finished',
      percentDone(fraction),
    ]);
    const listing =
      runs.length > 0 ? table([['Run', 'Preset', 'Dataset', 'State', 'Done'], ...rows], 4) : 'No run is unfinished.';
    return paragraphs(listing, unreadableLines(unreadable));
  },
  checkLookAhead: ({ summary, cuts, warnings }) => {
    const rows = cuts.map(({ from, earlier, earlierMoved, laterMoved }) => [
      from,
      ...[earlier, earlierMoved, laterMoved].map(grouped),
    ]);
    return paragraphs(
      summary,
      table([['Altered from', 'Earlier decisions', 'Earlier moved', 'Later moved'], ...rows]),
      ...warnings,
    );
  },
  listPresets: (presets) => presets.map(({ name, summary }) => `${name}\n    ${summary}`).join('\n'),
  listSettings: (settings) =>
    settings.map(({ key, value, expects, help }) => `${key}=${value}\n    ${help}\n    Takes ${expects}.`).join('\n'),
  discardUnfinished: ({ deleted }) => `Discarded the checkpoint of "${deleted}".`,
};
