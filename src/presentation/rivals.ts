// A study beside its rivals: their names, one sentence, and the panel that every front end lays out.
import type { StudiesMessages } from '../contract/messages/studies';
import type { Metrics } from '../contract/metrics';
import type { Rival, Standing } from '../contract/rivals';
import type { Study } from '../contract/studies';
import { differencesChart } from './charts/rivals';
import { fixed, listed, signed } from './format';
import { formatFigure, formatSigned, METRICS } from './metrics';
import type { Cell, Panel } from './panels';

type Named = Pick<Rival, 'kind'>;

const KINDS: Record<Rival['kind'], { label: string; inSentence: string; help: string }> = {
  'buy-and-hold': { label: 'Buy and hold', inSentence: 'buy and hold', help: 'One long position.' },
  trend: {
    label: 'Trend',
    inSentence: 'the trend rule',
    help: 'Long while a fast average is above a slow one. Its length was chosen before the first test range.',
  },
  reversal: {
    label: 'Reversal',
    inSentence: 'the reversal rule',
    help: 'Trades against recent moves. It was chosen before the first test range.',
  },
  ridge: { label: 'Ridge', inSentence: 'ridge', help: "A linear forecast, fitted on each fold's earlier bars." },
  'equal-weight': {
    label: 'Equal weight',
    inSentence: 'equal weight',
    help: 'Long in every member, with the same money in each.',
  },
  'equal-risk': {
    label: 'Equal risk',
    inSentence: 'equal risk',
    help: 'Long in every member, with the same volatility in each.',
  },
  momentum: {
    label: 'Momentum',
    inSentence: 'the momentum rule',
    help: 'Long in members that have risen over a year and short in the others, with the same volatility in each.',
  },
  given: { label: 'Your rule', inSentence: 'your rule', help: 'A formula that you gave.' },
};

const STANDINGS: Record<Standing, Cell> = {
  ahead: { text: 'Better', tone: 'gain' },
  level: { text: 'Too close to tell' },
  behind: { text: 'Worse', tone: 'loss' },
  unknown: { text: 'Cannot tell' },
};

/** The user's own rules are numbered, if there are several. */
export function rivalNames(rivals: Named[], form: 'label' | 'inSentence' = 'label'): string[] {
  const given = rivals.filter(({ kind }) => kind === 'given');
  return rivals.map((rival) => {
    const number = given.length > 1 ? given.indexOf(rival) + 1 : 0;
    return number > 0 ? `${KINDS.given[form]} ${number}` : KINDS[rival.kind][form];
  });
}

export function rivalsSentence({ rivals, agent }: StudiesMessages['rivals-compared']): string {
  const names = rivalNames(rivals, 'inSentence').map((name, index) =>
    rivals[index].isSuspect ? `${name} (suspect)` : rivals[index].isRuined ? `${name} (ruined)` : name,
  );
  // The bad news comes first.
  const leads: Record<Standing, string> = {
    behind: 'did worse than',
    level: 'cannot be told apart from',
    ahead: agent === 'flat' ? 'did better than' : 'beat',
    unknown: 'could not be compared with',
  };
  const clauses = (Object.keys(leads) as Standing[]).flatMap((standing) => {
    const own = names.filter((_, index) => rivals[index].standing === standing);
    const all = standing === 'ahead' || standing === 'behind' ? 'every rival' : 'any rival';
    return own.length > 0 ? [`${leads[standing]} ${own.length === names.length ? all : listed(own, 5)}`] : [];
  });
  const subject = {
    traded: 'The agent',
    flat: 'The agent made no trade. Staying flat',
    losing: 'The agent lost money. It',
    suspect: 'The result is suspect, so this proves nothing: the agent',
  }[agent];
  return `${subject} ${clauses.length > 1 ? `${clauses.slice(0, -1).join('; ')}; and ` : ''}${clauses.at(-1)}.`;
}

function figures(metrics: Metrics | null): Cell[] {
  if (!metrics) return Array(4).fill({ text: 'n/a', tone: 'muted' });
  const sharpe: Cell = metrics.ruinedAt
    ? { text: 'ruined', tone: 'loss', help: 'The account lost all its capital, so it has no Sharpe ratio.' }
    : metrics.trades === 0
      ? { text: 'flat', tone: 'muted', help: 'It made no trade. That counts as a Sharpe ratio of 0.' }
      : metrics.suspect
        ? { text: 'suspect', tone: 'muted', help: metrics.suspect }
        : { text: formatFigure('sharpe', metrics) };
  return [
    sharpe,
    { text: formatSigned('netProfit', metrics.netProfit) + (metrics.suspect ? ' (suspect)' : '') },
    { text: formatFigure('maxDrawdown', metrics) },
    { text: formatFigure('trades', metrics) },
  ];
}

function differenceCell({ difference, metrics }: Rival, own: Metrics): Cell {
  const ratio = (value: number): string => signed(value, (one) => fixed(one, 2));
  if (difference)
    return { text: `${ratio(difference.sharpe)} (${ratio(difference.low)} to ${ratio(difference.high)})` };
  const why = !metrics
    ? 'not run'
    : metrics.suspect
      ? 'it is suspect'
      : own.ruinedAt
        ? 'the agent was ruined'
        : metrics.ruinedAt
          ? 'it was ruined'
          : 'too few days';
  return { text: `n/a: ${why}`, tone: 'muted' };
}

function standingCell({ standing, difference }: Rival, { suspect }: Metrics): Cell {
  if (difference && difference.low === difference.high) return { text: 'The same', tone: 'muted' };
  return suspect ? { text: 'Suspect', tone: 'muted' } : STANDINGS[standing];
}

function howItTrades({ kind, formula, features }: Rival): Cell {
  if (kind === 'equal-weight' || kind === 'equal-risk') return { text: KINDS[kind].help };
  if (formula) return { text: formula, tone: 'formula' };
  if (!features) return { text: 'A linear forecast from recent returns' };
  // Its own inputs come first, and are left out where prices reach zero and so have no returns.
  const own = features.startsWith('momentum2,') ? 'recent returns, and from ' : '';
  return { text: `A linear forecast from ${own}the inputs that you added` };
}

const PLAINLY_SIZED =
  "Rivals are sized as plain rules are, without the agent's allocation, volatility target, limits or stops. So compare Sharpe ratios: profits and drawdowns are not on one scale.";

/** The agent's row comes first, and then each rival's. */
export function rivalsPanel({ rivals, rivalsSummary, metrics, accounting }: Study): Panel | null {
  if (!rivals || !metrics) return null;
  const names = rivalNames(rivals);
  const differences = rivals.flatMap(({ difference }, index) =>
    difference ? [{ ...difference, name: names[index] }] : [],
  );
  const heading = (name: 'sharpe' | 'netProfit' | 'maxDrawdown' | 'trades'): Cell => ({
    text: METRICS[name].label,
    help: METRICS[name].definition,
  });
  const headings = [
    { text: 'Strategy' },
    ...(['sharpe', 'netProfit', 'maxDrawdown', 'trades'] as const).map(heading),
    {
      text: 'Difference (95% interval)',
      help: "The agent's annual Sharpe ratio less the rival's. The interval is from a block bootstrap of both sides' daily returns together.",
    },
    {
      text: 'The agent is',
      help: 'Better or worse only where the whole interval is on one side of 0, or one side was ruined.',
    },
  ];
  const own = [{ text: 'The agent' }, ...figures(metrics), { text: '' }, { text: '' }];
  const rows = rivals.map((rival, index): Cell[] => [
    { text: names[index], help: KINDS[rival.kind].help },
    ...figures(rival.metrics),
    differenceCell(rival, metrics),
    standingCell(rival, metrics),
  ]);
  const warnings = rivals.flatMap(({ warnings, metrics }, index) =>
    [...(metrics?.suspect ? [metrics.suspect] : []), ...warnings].map((warning) => `${names[index]}: ${warning}`),
  );
  return {
    title: 'Rivals',
    help: 'Simple strategies on the same test ranges, after the same costs. An agent is worth its trouble only if it beats them.',
    lead: rivalsSummary ?? undefined,
    wide: true,
    table: { headings, words: 1, rows: [own, ...rows] },
    terms: rivals.flatMap((rival, index) =>
      rival.kind === 'buy-and-hold' ? [] : [{ name: names[index], ...howItTrades(rival) }],
    ),
    chart: differences.some(({ low, high }) => low < high) ? differencesChart(differences) : undefined,
    note: [
      ...warnings,
      ...(accounting.portfolio ? [PLAINLY_SIZED] : []),
      'Rivals get no verdict and are not counted as trials. If you then backtest or study one, all those shown on these dates count.',
    ].join(' '),
  };
}
