// A study's report as plain data: every heading, figure, explanation and chart. The window and the HTML file lay it out.
import type { MetricName, Metrics } from '../contract/metrics';
import type { Study } from '../contract/studies';
import type { Evidence } from '../contract/verdict';
import { formatFigure, formatMetric, formatSigned, markRuin, METRICS, toneOf } from './metrics';
import { contributionPanels } from './contributions';
import { benchmarkOf, describeCandidate } from './results';
import { costsChart, intervalChart, permutationChart } from './charts/evidence';
import { searchChart } from './charts/search';
import { equityChart, foldsChart } from './charts/study';
import { counted, fixed, floored, intervalEnds, signed } from './format';
import type { Cell, Panel } from './panels';
import { formatRange } from './times';

const ifSuspect = (text: string, { verdict }: Study): string => (verdict === 'suspect' ? `${text} (suspect)` : text);
const gain = (value: number, { verdict }: Study): Cell =>
  verdict === 'suspect'
    ? { text: `${signed(value)} (suspect)`, tone: 'muted' }
    : { text: signed(value), tone: toneOf(value) };
const missing = (why: string): Cell => ({ text: `n/a: ${why}`, tone: 'muted' });
/** Rounded down, as the verdict's tests are, so that the two agree. */
const probability = (value: number | null | undefined): Cell =>
  typeof value === 'number' ? { text: floored(value, 3) } : missing('its returns do not vary');
const inCurrency = (text: string, { accounting: { currency } }: Study): string =>
  currency ? `${text}, ${currency}` : text;

function equityPanel(study: Study): Panel {
  return {
    title: inCurrency(ifSuspect('Net profit over the test ranges', study), study),
    help: "The ensemble takes the median of the seeds' positions, and only its result is judged. A wide band means that one run's result depends mostly on its seed.",
    wide: true,
    chart: equityChart(study),
    note: study.finished
      ? undefined
      : `So far ${study.byFold.length} of ${study.folds.length} folds. There is no verdict until the last is done.`,
  };
}

function foldsPanel(study: Study): Panel {
  const { folds, byFold, candidates, axes } = study;
  const benchmark = benchmarkOf(study.accounting);
  const ifSearched = (cell: Cell): Cell[] => (axes.length > 0 ? [cell] : []);
  const headings = [
    { text: 'Fold' },
    {
      text: 'Test range',
      help: 'Trading dates, or times in UTC. The fold did not train or choose anything on these bars.',
    },
    ...ifSearched({
      text: 'Chosen',
      help: "The settings whose ensemble made the most on this fold's validation range.",
    }),
    {
      text: 'Validation',
      help: 'Net profit on the validation range. The weights and settings were chosen for it, so it is biased upward.',
    },
    { text: 'Test', help: "Net profit out of sample: this fold's part of one account that runs through all folds." },
    {
      text: markRuin(benchmark.label, study.buyAndHold),
      help: `Net profit of ${benchmark.holds}, on the same bars and costs.`,
    },
    { text: 'Trades', help: 'Trades opened in this test range.' },
  ];
  const rows = byFold.map(({ chosen, validationProfits, netProfit, buyAndHold, trades }, fold): Cell[] => [
    { text: `${fold + 1}` },
    { text: formatRange(folds[fold].test) },
    ...ifSearched({ text: describeCandidate(candidates[chosen]) }),
    { text: formatSigned('netProfit', validationProfits[chosen]), tone: 'muted' },
    gain(netProfit, study),
    { text: signed(buyAndHold) },
    { text: formatMetric('trades', trades) },
  ]);
  return {
    title: 'By fold',
    help: 'Each fold trains afresh on earlier bars and is tested on the next. A real edge shows in most folds, not in one.',
    wide: true,
    chart: foldsChart(folds, byFold.length),
    table: rows.length > 0 ? { headings, words: axes.length > 0 ? 3 : 2, rows } : undefined,
  };
}

function overfitting({ pbo, candidates }: Study): Cell {
  if (pbo !== null) return { text: fixed(pbo, 2) };
  return missing(
    candidates.length < 2 ? 'no settings were searched' : 'too few days, or no two settings traded differently',
  );
}

function statisticsPanel(study: Study, { lateProfit, sharpeInterval }: Evidence): Panel {
  const [lowest, highest] = [study.equity.lowestSeed, study.equity.highestSeed].map((equity) =>
    signed(equity[equity.length - 1] - study.accounting.capital),
  );
  const rows: [text: string, help: string, figure: Cell][] = [
    [
      'Annual Sharpe, 95% interval',
      'The confidence interval of the Sharpe ratio, from a block bootstrap of the daily returns.',
      sharpeInterval
        ? { text: ifSuspect(intervalEnds(sharpeInterval).join(' to '), study) }
        : missing('too few returns that vary'),
    ],
    [
      'Probabilistic Sharpe',
      'The confidence that the true Sharpe ratio is above zero, given the number of returns, their skewness and their kurtosis.',
      probability(study.probabilisticSharpe),
    ],
    [
      'Deflated Sharpe',
      'The confidence that the Sharpe ratio beats the best that luck would give in this many trials.',
      probability(study.deflatedSharpe),
    ],
    [
      'Trials',
      'The number of distinct out-of-sample results that this workspace has shown on these dates, on any instrument. It includes this one, and the trials that you declared.',
      { text: formatMetric('trades', study.trials ?? null) },
    ],
    [
      'Probability of overfitting',
      'PBO: how often the setting that is best on half of the days is no better than the median setting on the other half. At 0.5, the search chooses no better than chance. A low figure does not mean a profit.',
      overfitting(study),
    ],
    [
      'Profit with fills a bar late',
      'Net profit if every fill came one bar later. If the profit disappears, it came from bid-ask bounce or needs very fast fills.',
      gain(lateProfit, study),
    ],
    [
      'Profit of single seeds',
      'The lowest and the highest net profit that a single seed would have made.',
      { text: ifSuspect(`${lowest} to ${highest}`, study) },
    ],
  ];
  return {
    title: 'Is it luck?',
    help: 'Statistics of the judged result. They allow for the length of the test and for the number of trials.',
    table: {
      headings: [{ text: 'Statistic' }, { text: 'Figure' }],
      words: 1,
      rows: rows.map(([text, help, figure]) => [{ text, help }, figure]),
    },
  };
}

const COMPARED: MetricName[] = ['netProfit', 'yearlyReturn', 'sharpe', 'maxDrawdown', 'trades', 'winRate', 'exposure'];

function metricsPanel(study: Study, ensemble: Metrics, held: Metrics): Panel {
  const cell = (name: MetricName, metrics: Metrics): Cell =>
    metrics[name] === null
      ? { text: 'n/a', tone: 'muted', help: `Undefined: ${metrics.undefinedBecause[name]}.` }
      : {
          text: name === 'netProfit' ? signed(metrics[name]) : formatFigure(name, metrics),
        };
  const { label, holds } = benchmarkOf(study.accounting);
  return {
    title: `Against ${label.toLowerCase()}`,
    help: `The ensemble and ${holds}, over the same test ranges and at the same costs.`,
    table: {
      headings: ['Joined test ranges', markRuin('Ensemble', ensemble), markRuin(label, held)].map((text) => ({ text })),
      words: 1,
      rows: COMPARED.map((name) => [
        { text: METRICS[name].label, help: METRICS[name].definition },
        name === 'netProfit' ? gain(ensemble.netProfit, study) : cell(name, ensemble),
        cell(name, held),
      ]),
    },
  };
}

function evidencePanels(study: Study, evidence: Evidence): Panel[] {
  const { shifted, profitByCost, sharpeInterval, moments, periodsPerYear } = evidence;
  const { minSharpe = 0 } = study;
  const panels: Panel[] = [
    {
      title: ifSuspect('Permutation test', study),
      help: 'Each permutation keeps the positions and the size of every price change, and gives each change a random sign. The bars show what the same risk makes with no skill.',
      chart: shifted.copies.length > 1 ? permutationChart(shifted) : undefined,
    },
    {
      title: inCurrency(ifSuspect('Profit against cost', study), study),
      help: 'Net profit of the same positions with every cost multiplied. An edge must survive twice the costs.',
      chart: costsChart(profitByCost),
    },
  ];
  if (sharpeInterval && moments) {
    panels.push({
      title: ifSuspect('Annual Sharpe ratio and its 95% interval', study),
      help: `From a block bootstrap. If the interval includes 0, there may be no edge. If it also ends below ${minSharpe}, a useful edge is ruled out.`,
      wide: true,
      chart: intervalChart(sharpeInterval, moments.sharpe * Math.sqrt(periodsPerYear), minSharpe),
    });
  }
  return panels;
}

function searchPanel(study: Study): Panel {
  const { chart, key } = searchChart(study);
  return {
    title: inCurrency('Settings by validation profit', study),
    help: "Each setting's validation profit, averaged over the folds. Trust a setting more if its neighbours do well too.",
    wide: true,
    chart,
    note: `${key} These are mean validation profits, not test results. The weights and settings were chosen for them, so they are biased upward.`,
  };
}

const MEMBERS_AT_EACH_END = 5;

/** As much as the study has to show so far, in reading order. */
export function panelsOf(study: Study): Panel[] {
  const { byFold, evidence, metrics, buyAndHold, contributions, axes } = study;
  if (byFold.length === 0) return [foldsPanel(study)];
  return [
    equityPanel(study),
    ...(evidence && metrics && buyAndHold
      ? [statisticsPanel(study, evidence), metricsPanel(study, metrics, buyAndHold), ...evidencePanels(study, evidence)]
      : []),
    ...(contributions ? contributionPanels(contributions, study.verdict === 'suspect', MEMBERS_AT_EACH_END) : []),
    foldsPanel(study),
    ...(axes.length > 0 ? [searchPanel(study)] : []),
  ];
}

/** What was run, in a sentence or two. */
export function describeDesign({ folds, seeds, candidates, axes, window }: Study): string {
  const [{ preset }] = candidates;
  const given = Object.entries(Object.assign({}, ...candidates.map(({ settings }) => settings)))
    .filter(([key]) => !axes.includes(key) && !key.startsWith('costs.'))
    .map(([key, value]) => `${key}=${value}`);
  return [
    `${counted(folds.length, `${window} fold`)} and ${counted(seeds.length, 'seed')}`,
    !axes.includes('preset') && `preset ${preset}`,
    given.length > 0 && `with ${given.join(' ')}`,
    axes.length > 0 && `searching ${counted(candidates.length, 'setting')} of ${axes.join(', ')}`,
  ]
    .filter(Boolean)
    .join(', ');
}
