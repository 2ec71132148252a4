// A backtest's report as one HTML page.
import type { ChartWindow } from '../../contract/chart';
import type { Contributions } from '../../contract/contributions';
import type { Breakdown, Inspection } from '../../contract/inspection';
import type { Metrics } from '../../contract/metrics';
import { endsOf } from '../../contract/results';
import type { ShownTrade } from '../../contract/trades';
import { type Judgement, marked } from '../../contract/verdict';
import { hourlyChart, overviewCharts, tradeHistogram } from '../charts/backtest';
import { tradeColumns } from '../columns';
import { contributionPanels } from '../contributions';
import { formatPrice, formatUnits, money, percent } from '../format';
import { MONTH_NAMES, whyNoVerdict } from '../labels';
import { inWords } from '../messages';
import { textRows } from '../panels';
import { benchmarkOf, costsAndSizing, describeBars } from '../results';
import { EXIT_LABELS } from '../stops';
import { formatClock, formatOpening } from '../times';
import type { Content } from './html';
import { aside, figure, metricsTable, notices, page, section, table, verdictSection } from './page';

interface BacktestReport {
  inspection: Inspection;
  /** The strategy's, and then each compared model's. */
  verdicts: (Judgement | null)[];
  zone: string;
  /** Of every range. */
  window: ChartWindow;
  /** The index of the range that is reported in full. */
  range: number;
  breakdown: Breakdown;
  contributions?: Contributions;
  /** Its best and worst. */
  trades: ShownTrade[];
}

function distributions({ years, histogram, hours }: Breakdown, zone: string): Content {
  const months = years.map(({ year, months, total }) => [
    year,
    ...[...months, total].map((fraction) => (fraction === null ? '' : percent(fraction))),
  ]);
  return [
    table(['Year', ...MONTH_NAMES, 'Total'], months),
    aside(`Net profit over starting capital, in the months of ${zone}.`),
    histogram.length > 0 && figure(tradeHistogram(histogram), 'Trades by profit; the outer bars count all beyond them'),
    hours && figure(hourlyChart(hours), `Net profit by hour in ${zone}`),
  ];
}

function tradeTable(trades: ShownTrade[], zone: string, { fixedZone, portfolio }: Inspection): Content {
  const when = (time: number): string => formatOpening(time, zone, fixedZone !== null);
  const rows = trades.map(({ number, side, entryTime, averageEntry, exitTime, averageExit, open, bars, ...rest }) => [
    ...[
      number,
      ...(portfolio ? [rest.symbol] : []),
      side > 0 ? 'Long' : 'Short',
      when(entryTime),
      formatPrice(averageEntry),
    ],
    ...[
      open ? 'Still open' : when(exitTime),
      formatPrice(averageExit),
      rest.exitReason ? EXIT_LABELS[rest.exitReason] : '',
      bars,
      formatUnits(rest.unitsTraded),
      rest.fills,
    ],
    ...[rest.fees, rest.profit, rest.mae, rest.mfe].map(money),
  ]);
  const headings = tradeColumns(Boolean(portfolio)).map(([, { label }]) => label);
  return rows.length > 0 ? table(headings, rows) : aside('No trade was made.');
}

export function backtestReport({
  inspection,
  verdicts,
  zone,
  window,
  range,
  breakdown,
  contributions,
  trades,
}: BacktestReport): string {
  const { title, dataset, accounting, ranges, warnings, diagnoses, compared } = inspection;
  const result = ranges[range];
  const named = `${result.label} (${result.role}${result.metrics.suspect ? ', suspect' : ''})`;
  const verdictOn = (judgement: Judgement | null): string => (result.outOfSample && judgement?.heading) || 'no verdict';

  return page(`${title} on ${dataset.name}`, [
    aside(`${named}: ${endsOf(result).join(' to ')}. Money is in ${accounting.currency}.`),
    aside(costsAndSizing(accounting)),
    aside(describeBars(inspection)),
    notices([
      ...(dataset.simulated ? ['These bars are simulated.'] : []),
      ...(result.outOfSample ? [] : [whyNoVerdict(ranges)]),
      ...ranges.flatMap(({ label, metrics }) =>
        metrics.ruinedAt
          ? `Ruined (${label}) at ${formatClock(zone, 1000 * Date.parse(metrics.ruinedAt))} (${zone}).`
          : [],
      ),
      ...warnings,
      ...inWords(diagnoses, 'window').map(({ finding, advice }) => `${finding} ${advice}`),
    ]),
    result.outOfSample && verdicts[0] && verdictSection(verdicts[0]),
    section(
      `Equity${result.metrics.suspect ? ' (suspect)' : ''} and ${inspection.portfolio ? 'weights' : 'price'}`,
      ranges.length > 1 && aside('Each range starts flat, with the full capital.'),
      overviewCharts(inspection, window, zone).map(({ title, chart }) => figure(chart, title)),
    ),
    section(
      named,
      metricsTable([
        ['Both sides', result.metrics],
        ['Long', marked(breakdown.long, verdicts[0])],
        ['Short', marked(breakdown.short, verdicts[0])],
        [benchmarkOf(accounting).label, result.buyAndHold],
        ...compared.map(({ name, inSampleOn }, i): [string, Metrics] => [
          `${name} (${inSampleOn.includes(result.name) ? 'in sample' : verdictOn(verdicts[i + 1])})`,
          result.compared[i],
        ]),
      ]),
    ),
    contributions &&
      contributionPanels(contributions, Boolean(result.metrics.suspect)).map((panel) => {
        const [headings, ...rows] = textRows(panel);
        return section(`${panel.title}: ${named}`, aside(panel.help), table(headings, rows));
      }),
    section(`Months, trades and hours: ${named}`, distributions(breakdown, zone)),
    section(`Best and worst trades: ${named}`, tradeTable(trades, zone, inspection)),
    ranges.length > 1 &&
      section('Every range', metricsTable(ranges.map(({ label, role, metrics }) => [`${label} (${role})`, metrics]))),
  ]);
}
