// The frame of a report, and the parts that every report has. A page runs no script and loads nothing.
import { version } from '../../../package.json';
import type { Chart } from '../charts/shapes';
import type { Metrics } from '../../contract/metrics';
import type { Judgement } from '../../contract/verdict';
import { formatFigure, markRuin, METRICS, metricsShown } from '../metrics';
import { type Content, type Html, html } from './html';

const WIDTH = 920;

// prettier-ignore
const STYLE = html`<style>
:root { color-scheme: light dark;
  --surface: light-dark(#fff, #14171d); --text: light-dark(#171a21, #e4e7ee); --muted: light-dark(#5d6473, #949cad);
  --line: light-dark(#e3e5ea, #2a303b); --accent: light-dark(#3d56d6, #8ea2ff); --gain: light-dark(#087a67, #3ccbaa);
  --loss: light-dark(#c9303f, #ff7b86); --warning: light-dark(#8f5b00, #e8b454);
  --line-strong: light-dark(#c9cdd6, #3a414f); }
body { max-width: ${WIDTH}px; margin: 40px auto; padding: 0 24px; background: var(--surface); color: var(--text);
  font: 14px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 24px; }
h2 { margin: 32px 0 8px; font-size: 16px; }
p { margin: 6px 0; }
section { break-inside: avoid; }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 0 4px 8px; border-bottom: 1px solid var(--line); font-weight: 400; text-align: right; overflow-wrap: normal; }
tr > :first-child { padding-left: 0; }
tr > :first-child, .words :is(th, td) { text-align: left; }
thead th, footer, .muted { color: var(--muted); }
footer { margin-top: 40px; font-size: 12px; }
.notice { padding: 8px 12px; border: 1px solid var(--warning); border-radius: 6px; }
.gain, .edge { color: var(--gain); } .loss, .no-edge, .suspect { color: var(--loss); } .unproven { color: var(--warning); }
figure { margin: 8px 0; }
figcaption { font-size: 12px; font-weight: 600; }
figure > svg { display: block; width: 100%; overflow: visible; }
</style>`;

export const page = (title: string, body: Content): string =>
  html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>${title}</title>
        ${STYLE}
      </head>
      <body>
        <h1>${title}</h1>
        ${body}
        <footer>Made by Holdout ${version}. A backtest is a simulation, and no promise of what is to come.</footer>
      </body>
    </html>`.text;

export const section = (title: string, ...body: Content[]): Html =>
  html`<section>
    <h2>${title}</h2>
    ${body}
  </section>`;

export const notices = (texts: string[]): Content => texts.map((text) => html`<p class="notice">${text}</p>`);

export const aside = (text: string): Html => html`<p class="muted">${text}</p>`;

// prettier-ignore
export function figure(chart: Chart, caption?: string): Html {
  const { label, height, shapes } = chart(WIDTH);
  const drawn = shapes.map(({ tag, attributes, text, title }) => {
    const written = Object.entries(attributes).map(([name, value]) => html` ${name}="${value}"`);
    return html`<${tag}${written}>${title && html`<title>${title}</title>`}${text}</${tag}>`;
  });
  return html`<figure>${caption && html`<figcaption>${caption}</figcaption>`}<svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${label}">${drawn}</svg></figure>`;
}

/** Each row's first cell names it. Figures are set to the right, and words to the left. */
// prettier-ignore
export const table = (headings: Content[], rows: Content[][], holds: 'figures' | 'words' = 'figures'): Html =>
  html`<table class="${holds}"><thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead><tbody>
${rows.map(([name, ...cells]) => html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
</tbody></table>`;

/** Every metric, with its definition on hover, for each of some accounts. */
export function metricsTable(columns: [heading: string, metrics: Metrics][]): Html {
  const rows = metricsShown(columns.map(([, metrics]) => metrics)).map((name) => [
    html`<span title="${METRICS[name].definition}">${METRICS[name].label}</span>`,
    ...columns.map(([, metrics]) =>
      metrics[name] === null
        ? html`<span title="${metrics.undefinedBecause[name]}">n/a</span>`
        : formatFigure(name, metrics),
    ),
  ]);
  return table(['Metric', ...columns.map(([heading, metrics]) => markRuin(heading, metrics))], rows);
}

export function verdictSection({ verdict, heading, summary, changed, next, tests = [] }: Partial<Judgement>): Html {
  const rows = tests.map(({ label, needs, figure, passed }) => [
    label,
    needs,
    figure,
    passed ? html`<span class="gain">Passed</span>` : html`<span class="loss">Failed</span>`,
  ]);
  return html`<section>
    <h2>Verdict: <span class="${verdict}">${heading}</span></h2>
    <p>${summary}</p>
    ${changed && aside(changed)}
    ${rows.length > 0 && table(['Test', 'An edge needs', 'Found', 'Outcome'], rows, 'words')}
    <p><strong>What to do next.</strong> ${next}</p>
  </section>`;
}
