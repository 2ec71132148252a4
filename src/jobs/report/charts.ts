// Charts as inline SVG. Colours are the page's variables, so they follow its theme.
import { roundStep } from '../../trading/breakdowns';
import { type Content, type Html, html } from './html';

const [WIDTH, RIGHT, TOP, BOTTOM] = [920, 70, 18, 22];
const PLOT_WIDTH = WIDTH - RIGHT;
const X_LABELS = 6;

export type Tone = 'accent' | 'muted' | 'gain' | 'loss' | 'warning' | 'text';

interface Frame {
  title: string;
  /** One for each point, or bar; only a few are shown. */
  labels: string[];
  format?: (value: number) => string;
  height?: number;
}

export interface Line {
  label: string;
  tone: Tone;
  values: number[];
  /** SVG's dash array, so that lines differ by more than colour. */
  dash?: string;
  width?: number;
  /** A pale band between these, behind the line. */
  band?: { low: number[]; high: number[] };
}

/** Points `start` up to `end`. Lines do not join across two stretches. */
export interface Stretch {
  start: number;
  end: number;
  label?: string;
  shaded?: boolean;
}

const plain = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 7 });
const tenths = (value: number): number => Math.round(10 * value) / 10;

/** The axes for these values. Point `i` is in the middle of its share of the width. */
function axesOf({ labels, format = plain, height = 220 }: Frame, values: number[], labelEvery: number) {
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const step = roundStep((most - least || Math.abs(most) || 1) / (height / 45));
  const first = Math.floor(least / step);
  const last = Math.max(first + 1, Math.ceil(most / step));
  const x = (index: number): number => tenths(((index + 0.5) * PLOT_WIDTH) / labels.length);
  const y = (value: number): number => tenths(TOP + ((height - TOP - BOTTOM) * (last - value / step)) / (last - first));
  const levels = Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step + 0);
  // prettier-ignore
  const drawn = [
    levels.map((level) => html`<path d="M0 ${y(level)}H${PLOT_WIDTH}" stroke="var(--line)"/><text x="${PLOT_WIDTH + 6}" y="${y(level) + 4}">${format(level)}</text>`),
    labels.map((label, i) => i % labelEvery === 0 && html`<text x="${x(i)}" y="${height - 6}" text-anchor="${x(i) < 3 * label.length ? 'start' : 'middle'}">${label}</text>`),
  ];
  return { x, y, height, drawn };
}

// prettier-ignore
const figure = (title: string, key: Content, height: number, drawing: Content): Html =>
  html`<figure><figcaption><strong>${title}</strong>${key}</figcaption><svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${title}">${drawing}</svg></figure>`;

// prettier-ignore
const stroke = (path: string, { tone, width = 1.5, dash = 'none' }: Line): Html =>
  html`<path d="${path}" fill="none" stroke="var(--${tone})" stroke-width="${width}" stroke-dasharray="${dash}" stroke-linejoin="round"/>`;

/** The first line is drawn on top. */
export function lineChart(frame: Frame & { lines: Line[]; stretches?: Stretch[] }): Html {
  const { title, labels, lines, stretches = [{ start: 0, end: labels.length }] } = frame;
  const all = lines.flatMap(({ values, band }) => [...values, ...(band?.low ?? []), ...(band?.high ?? [])]);
  const { x, y, height, drawn } = axesOf(frame, all, Math.ceil(labels.length / X_LABELS));

  const drawing = stretches.map(({ start, end, label, shaded }) => {
    const points = (values: number[]): string[] => values.slice(start, end).map((v, i) => `${x(start + i)} ${y(v)}`);
    const [left, width] = [x(start - 0.5), tenths(x(end) - x(start))];
    // prettier-ignore
    return [
      shaded && html`<rect x="${left}" width="${Math.max(0, width - 1)}" height="${height - BOTTOM}" fill="var(--muted)" opacity="0.1"/>`,
      label && width > 6 * label.length && html`<text x="${left + 5}" y="13">${label}</text>`,
      lines.toReversed().map((line) => [
        line.band && html`<path d="M${[...points(line.band.low), ...points(line.band.high).reverse()].join('L')}Z" fill="var(--${line.tone})" opacity="0.2"/>`,
        stroke(`M${points(line.values).join('L')}`, line),
      ]),
    ];
  });
  // prettier-ignore
  const key = lines.length > 1 && lines.map((line) => html`<span><svg width="22" height="8">${stroke('M0 4H22', line)}</svg> ${line.label}</span>`);
  return figure(title, key, height, [drawn, drawing]);
}

/** A bar's tone is that of its sign, unless `tones` gives it. */
export function barChart(frame: Frame & { values: number[]; tones?: Tone[] }): Html {
  const { title, labels, values, tones, format = plain } = frame;
  const { x, y, height, drawn } = axesOf(frame, [0, ...values], Math.ceil(labels.length / (2 * X_LABELS)));
  const width = tenths((0.8 * PLOT_WIDTH) / values.length);
  // prettier-ignore
  const bars = values.map((value, i) =>
    html`<path d="M${x(i)} ${y(0)}V${y(value)}" stroke-width="${width}" stroke="var(--${tones?.[i] ?? (value < 0 ? 'loss' : 'gain')})" opacity="0.8"><title>${labels[i]}: ${format(value)}</title></path>`);
  return figure(title, null, height, [drawn, bars]);
}
