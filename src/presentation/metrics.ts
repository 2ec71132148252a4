// Each metric's label, unit and definition. docs/metrics.md is made from these.
import type { MetricName, Metrics } from '../contract/metrics';
import { fixed, grouped, money, percent, signed } from './format';

interface MetricDeclaration {
  label: string;
  unit: 'money' | 'fraction' | 'ratio' | 'count' | 'days';
  definition: string;
  /** In the symbols that docs/metrics.md explains. */
  formula?: string;
}

export const METRICS: Record<MetricName, MetricDeclaration> = {
  netProfit: {
    label: 'Net profit',
    unit: 'money',
    definition: 'Final equity less capital, after every cost.',
    formula: 'E_last − C',
  },
  totalReturn: {
    label: 'Return',
    unit: 'fraction',
    definition: 'Net profit as a fraction of capital.',
    formula: 'netProfit / C',
  },
  yearlyReturn: {
    label: 'Annual return',
    unit: 'fraction',
    definition: 'The return scaled to a year. With compound, it is the compound annual growth rate.',
    formula: 'totalReturn × 365.25 / days',
  },
  grossProfit: {
    label: 'Before costs',
    unit: 'money',
    definition: 'Gross profit: net profit plus every cost below.',
    formula: 'netProfit + fees + slippage + spread + impact + carry + funding',
  },
  fees: {
    label: 'Fees',
    unit: 'money',
    definition: 'Commission paid on fills: per unit, and as a rate of the traded value.',
    formula: 'Σ (perUnit × units + rate × value)',
  },
  slippage: { label: 'Slippage', unit: 'money', definition: 'Lost to fills at a worse price than was quoted.' },
  spread: {
    label: 'Spread',
    unit: 'money',
    definition: "Lost to buying at the ask and selling at the bid, against the bars' own prices.",
  },
  impact: { label: 'Impact', unit: 'money', definition: 'Lost because the orders themselves moved the price.' },
  carry: { label: 'Carry', unit: 'money', definition: 'Paid for holding positions, at the annual carry rates.' },
  funding: {
    label: 'Funding',
    unit: 'money',
    definition: 'Paid at the funding times of a perpetual future. It is negative where more was received.',
    formula: 'Σ rate × signed position value',
  },
  sharpe: {
    label: 'Sharpe',
    unit: 'ratio',
    definition: 'The annual Sharpe ratio: the mean daily return over its standard deviation, with no risk-free rate.',
    formula: 'mean(r) / std(r) × √N',
  },
  sortino: {
    label: 'Sortino',
    unit: 'ratio',
    definition: 'As Sharpe, but over the downside deviation, which counts only losses and is taken over all days.',
    formula: 'mean(r) / √mean(min(r, 0)²) × √N',
  },
  calmar: {
    label: 'Calmar',
    unit: 'ratio',
    definition:
      'Annual return over the max drawdown in money, both as fractions of capital. With compound, over the max drawdown.',
    formula: 'yearlyReturn / (maxDrawdownMoney / C)',
  },
  maxDrawdown: {
    label: 'Max drawdown',
    unit: 'fraction',
    definition:
      "The deepest fall of equity from its peak so far, as a fraction of that peak. Equity is taken at each bar's close.",
    formula: 'max((P − E) / P)',
  },
  maxDrawdownMoney: {
    label: 'Max drawdown, money',
    unit: 'money',
    definition: 'The largest fall of equity from its peak so far, in money.',
    formula: 'max(P − E)',
  },
  drawdownDays: {
    label: 'Longest drawdown',
    unit: 'days',
    definition: 'The longest time from a peak of equity until it was regained, or until the end.',
  },
  trades: {
    label: 'Trades',
    unit: 'count',
    definition:
      'A trade opens when the position leaves flat or changes side. It closes at the next flat or change of side. An open one counts.',
  },
  winRate: {
    label: 'Win rate',
    unit: 'fraction',
    definition: 'The fraction of trades with a profit after their costs.',
    formula: 'winning trades / trades',
  },
  profitFactor: {
    label: 'Profit factor',
    unit: 'ratio',
    definition: 'What the winning trades made, over what the losing trades lost.',
    formula: 'Σ wins / Σ losses',
  },
  meanTrade: { label: 'Mean trade', unit: 'money', definition: 'Net profit per trade.', formula: 'netProfit / trades' },
  exposure: {
    label: 'Exposure',
    unit: 'fraction',
    definition: 'The fraction of bars in which a position was held.',
    formula: 'bars held / bars',
  },
  peakLeverage: {
    label: 'Peak leverage',
    unit: 'ratio',
    definition: "The highest ratio of the position's value to equity, at a close.",
    formula: 'max(position value / E)',
  },
  turnover: {
    label: 'Turnover',
    unit: 'ratio',
    definition: 'The value of all fills, as a multiple of capital.',
    formula: 'V / C',
  },
  breakEvenCost: {
    label: 'Break-even cost',
    unit: 'fraction',
    definition:
      'The cost per fill (fees, slippage, spread and impact together, as a fraction of its value) at which net profit would be zero.',
    formula: '(netProfit + fees + slippage + spread + impact) / V',
  },
};

/** Costs that only some datasets have. */
const OCCASIONAL: MetricName[] = ['spread', 'impact', 'funding'];

/** The rows of a table of these results. */
export const metricsShown = (results: (Metrics | null)[]): MetricName[] =>
  (Object.keys(METRICS) as MetricName[]).filter(
    (name) => !OCCASIONAL.includes(name) || results.some((metrics) => metrics?.[name]),
  );

const FORMATS: Record<MetricDeclaration['unit'], (value: number) => string> = {
  money,
  ratio: money,
  fraction: percent,
  count: grouped,
  days: (days) => `${fixed(days, 1)} d`,
};

export const formatMetric = (name: MetricName, value: number | null): string =>
  value === null ? 'n/a' : FORMATS[METRICS[name].unit](value);

/** With a plus sign for a gain. */
export const formatSigned = (name: MetricName, value: number | null): string =>
  value === null ? 'n/a' : signed(value, FORMATS[METRICS[name].unit]);

// prettier-ignore
const EARNINGS: MetricName[] = [
  'netProfit', 'totalReturn', 'yearlyReturn', 'grossProfit', 'sharpe', 'sortino', 'calmar', 'winRate', 'profitFactor',
  'meanTrade', 'breakEvenCost',
];

/** Whether this figure would present a suspect profit as earned. */
export const isSuspect = (name: MetricName, { suspect }: Metrics): boolean =>
  Boolean(suspect) && EARNINGS.includes(name);

/** One figure of a result, marked if it cannot be believed. */
export function formatFigure(name: MetricName, metrics: Metrics | null): string {
  const value = metrics?.[name] ?? null;
  return formatMetric(name, value) + (metrics && value !== null && isSuspect(name, metrics) ? ' (suspect)' : '');
}

/** A ruined account's loss is only as far as it got, so its name or its figure says so. */
export const markRuin = (text: string, metrics: Metrics | null): string =>
  metrics?.ruinedAt ? `${text} (ruined)` : text;

/** The class that colours a gain or a loss, or strikes out one that cannot be believed. */
export const toneOf = (value: number | null, isSuspect = false): string =>
  !value ? '' : isSuspect ? 'struck' : value > 0 ? 'gain' : 'loss';
