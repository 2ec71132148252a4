// A test of power in words, as a table and as a chart.
import type { EdgeKind, Power, Strength } from '../contract/power';
import { numberAxis } from './charts/axes';
import { annotation, lineMark, plot } from './charts/plot';
import { type Chart, ink, line, shape, stroke } from './charts/shapes';
import { counted, fixed, listed, percent } from './format';
import type { Panel } from './panels';
import { formatRange } from './times';

const EDGE_KINDS: Record<EdgeKind, { label: string; help: string }> = {
  'slow-trend': { label: 'Slow trend', help: 'The move of about the last two days carries on.' },
  trend: { label: 'Trend', help: 'The move of about the last 12 bars carries on.' },
  reversal: { label: 'Reversal', help: 'The move of about the last 5 bars turns back.' },
  regimes: { label: 'Regimes', help: 'Moves carry on while volatility is low, and turn back while it is high.' },
};

const MISHAPS = {
  suspect: {
    text: 'Suspect',
    help: 'The verdict took so strong an edge for a fault in the prices, as it would in real bars.',
  },
  diverged: { text: 'Diverged', help: 'Its training blew up.' },
};

const outOf = (count: number, repeats: number): string => `${count} of ${repeats}`;
const intervalText = ({ interval: { low, high } }: Strength): string => `${percent(low, 0)} to ${percent(high, 0)}`;
const tallyText = (row: Strength): string =>
  `${outOf(row.found, row.repeats)} times (95% interval ${intervalText(row)})`;

/** Why even the strongest edge was missed, and what would help. */
function whyMissed({ found, foundIfKnown, repeats, suspect, diverged }: Strength): string {
  if (2 * suspect >= repeats) return 'An edge so strong is mostly called suspect, so try weaker ones.';
  if (2 * diverged > repeats) return 'Its training mostly diverged, so try a lower learning rate.';
  const known = `A rule that knew the edge passed ${outOf(foundIfKnown, repeats)} times`;
  return foundIfKnown - found > repeats - foundIfKnown
    ? `${known}, so the main limit is the learning: try another preset, fewer inputs or more history.`
    : `${known}, so the main limit is your costs or the length of the data: try longer bars or more history.`;
}

/** A rate over all the kinds together can hide one that is not found. */
function kindsMissed({ byEdge }: Strength): string {
  const missed = byEdge
    .filter(({ found, repeats }) => repeats > 0 && 2 * found <= repeats)
    .map(({ edge, found, repeats }) => `${EDGE_KINDS[edge].label} (${outOf(found, repeats)})`);
  return missed.length > 0 ? ` That does not hold for ${listed(missed)}.` : '';
}

export function powerSentence({ strengths, smallestSharpe, preset }: Power): string {
  const at = strengths.findIndex(({ sharpe }) => sharpe === smallestSharpe);
  if (at > 0) {
    const weaker = strengths[at - 1];
    const below =
      at > 1
        ? `At ${weaker.sharpe} it found ${outOf(weaker.found, weaker.repeats)}, so a study that finds nothing does not rule out an edge of that size.`
        : 'No weaker edge was tried.';
    return `The smallest edge that ${preset} would likely find here has an annual Sharpe ratio of about ${smallestSharpe} before costs: it found that ${tallyText(strengths[at])}.${kindsMissed(strengths[at])} ${below}`;
  }
  const strongest = strengths[strengths.length - 1];
  return `Here ${preset} cannot be counted on to find even an edge with an annual Sharpe ratio of ${strongest.sharpe} before costs: it found that ${tallyText(strongest)}. So a study that finds nothing says little. ${whyMissed(strongest)}`;
}

export function describePower({ folds, seeds, range, trials, stopped }: Power): string {
  return `Each repeat draws the sign of every real move again, plants an edge, and runs a study of ${counted(folds, 'fold')} and ${counted(seeds, 'seed')}. Found means that its verdict was Edge on its unseen bars, ${formatRange(range)}, after your costs and ${counted(trials, 'trial')}.${stopped ? ' It was stopped early, so there are fewer repeats.' : ''}`;
}

export function powerTable({ strengths }: Power): NonNullable<Panel['table']> {
  const edges = strengths[strengths.length - 1].byEdge.map(({ edge }) => edge);
  const mishaps = (['suspect', 'diverged'] as const).filter((kind) => strengths.some((row) => row[kind] > 0));
  return {
    words: 1,
    headings: [
      {
        text: 'Planted Sharpe',
        help: 'The annual Sharpe ratio of the best way to trade the planted edge, before costs.',
      },
      { text: 'Found' },
      { text: '95% interval', help: 'The rates that this count does not rule out. More repeats narrow it.' },
      ...edges.map((edge) => ({ text: EDGE_KINDS[edge].label, help: EDGE_KINDS[edge].help })),
      { text: 'No trade' },
      ...mishaps.map((kind) => MISHAPS[kind]),
      { text: 'Net Sharpe', help: "The median of the repeats' annual Sharpe ratios on unseen bars, after costs." },
      { text: 'If known', help: 'How often a rule that knows the planted edge passed, on the same bars and costs.' },
    ],
    rows: strengths.map((row) =>
      [
        row.sharpe > 0 ? `${row.sharpe}` : 'No edge',
        outOf(row.found, row.repeats),
        intervalText(row),
        ...edges.map((_, at) => (row.byEdge[at] ? outOf(row.byEdge[at].found, row.byEdge[at].repeats) : '')),
        `${row.flat}`,
        ...mishaps.map((kind) => `${row[kind]}`),
        fixed(row.medianSharpe, 2),
        row.sharpe > 0 ? outOf(row.foundIfKnown, row.repeats) : '',
      ].map((text) => ({ text })),
    ),
  };
}

export function powerChart({ strengths, preset }: Power): Chart {
  const sharpes = strengths.map(({ sharpe }) => sharpe);
  const describe = (row: Strength): string =>
    `${row.sharpe > 0 ? `Sharpe ${row.sharpe}` : 'No edge'}: found ${tallyText(row)}`;
  const margin = 0.03 * sharpes[sharpes.length - 1];
  return plot({
    label: `How often each planted edge was found. ${strengths.map(describe).join('. ')}`,
    axis: numberAxis([-margin, sharpes[sharpes.length - 1] + margin], 'Planted annual Sharpe ratio, before costs'),
    covers: [0, 1],
    format: (rate) => percent(rate, 0),
    height: 220,
    readings: strengths.map((row) => ({ x: row.sharpe, text: describe(row) })),
    marks: [
      annotation(({ x, y }) =>
        strengths.flatMap(({ sharpe, rate, interval }) => [
          line(x(sharpe), y(interval.low), x(sharpe), y(interval.high), { ...stroke('accent', 6), opacity: 0.25 }),
          shape('circle', { cx: x(sharpe), cy: y(rate), r: 3.5, fill: ink('accent') }),
        ]),
      ),
      lineMark(
        sharpes,
        strengths.map(({ rate }) => rate),
        stroke('accent', 2),
        { name: `Found by ${preset}, with 95% intervals` },
      ),
      lineMark(
        sharpes,
        strengths.map(({ foundIfKnown, repeats }) => foundIfKnown / repeats),
        stroke('muted', 1.5, '4 3'),
        { name: 'By a rule that knows the edge' },
      ),
    ],
  });
}
