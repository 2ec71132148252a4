// A study's report as one HTML page.
import type { Study } from '../../contract/studies';
import { importancePanel } from '../importance';
import { costsAndSizing } from '../results';
import { rivalsPanel } from '../rivals';
import type { Cell, Panel } from '../panels';
import { describeDesign, panelsOf } from '../study-panels';
import { formatRange } from '../times';
import { type Content, type Html, html } from './html';
import { nextStepsSection } from './next-steps';
import { aside, figure, notices, page, section, table, verdictSection } from './page';

// prettier-ignore
const STYLE = html`<style>
td small, th small { display: block; color: var(--muted); }
.terms { display: grid; grid-template-columns: max-content 1fr; gap: 2px 16px; }
.terms dd { margin: 0; overflow-wrap: anywhere; }
.formula { font-family: ui-monospace, monospace; }
td span:not(.word) { white-space: nowrap; }
:is(th, td):has(.word) { text-align: left; }
</style>`;

// prettier-ignore
const cell = ({ text, help, tone }: Cell, isWord: boolean): Html =>
  html`<span class="${isWord ? 'word' : tone}"${help && html` title="${help}"`}>${text}</span>`;

/** Paper cannot be pointed at, so what explains a row is printed under its name. */
const rowName = ({ text, help }: Cell): Content => [text, help && html`<small>${help}</small>`];

// prettier-ignore
const termList = (terms: NonNullable<Panel['terms']>): Html =>
  html`<dl class="terms">${terms.map(({ name, text, tone }) => html`<dt>${name}</dt><dd class="${tone}">${text}</dd>`)}</dl>`;

const panel = ({ title, help, lead, chart, table: figures, terms, note }: Panel): Html =>
  section(
    title,
    aside(help),
    lead && html`<p><strong>${lead}</strong></p>`,
    chart && figure(chart),
    figures &&
      table(
        figures.headings.map((heading, column) => cell(heading, column < figures.words)),
        figures.rows.map(([name, ...cells]) => [
          rowName(name),
          ...cells.map((each, at) => cell(each, at + 1 < figures.words)),
        ]),
      ),
    terms && termList(terms),
    note && aside(note),
  );

export function studyReport(study: Study): string {
  const { name, dataset, accounting, runs, verdict, evidence, model } = study;
  const rivals = rivalsPanel(study);
  return page(`The study ${name}, of ${dataset.name}`, [
    STYLE,
    aside(
      `${describeDesign(study)}.${evidence ? ` Tested from ${formatRange(evidence.range)}${evidence.range.dates ? '' : ', in UTC'}.` : ''}`,
    ),
    aside(costsAndSizing(accounting)),
    notices([
      ...(dataset.simulated ? ['These bars are simulated.'] : []),
      ...(study.finished ? [] : [`Only ${runs.done} of ${runs.total} runs are done, so there is no verdict.`]),
      ...study.warnings,
    ]),
    verdict && verdictSection(study),
    rivals && panel(rivals),
    panelsOf(study).map(panel),
    study.importance && panel(importancePanel(study.importance)),
    model && aside(`The last fold's ensemble was saved as the model ${model}.`),
    study.nextSteps && nextStepsSection(study.nextSteps),
  ]);
}
