import type { NextSteps } from '../contract/scan';
import { commandOf, describeStep, endingSentence, NEXT_STEPS_TITLE, TRIALS_NOTE } from '../presentation/next-steps';
import { describePower, powerSentence, powerTable } from '../presentation/power';
import { costsAndSizing } from '../presentation/results';
import { describeScan, doubtText, findingsTable, horizonText, scanSentence, signedT } from '../presentation/scan';
import type { Panel } from '../presentation/panels';
import type { Printers } from './printers';
import { paragraphs, table } from './table';

const cellsText = ({ headings, rows, words }: NonNullable<Panel['table']>): string =>
  table(
    [headings, ...rows].map((row) => row.map(({ text }) => text)),
    words,
  );

export function nextStepsText(ending: NextSteps | undefined): string | undefined {
  if (!ending) return undefined;
  const steps = ending.steps
    .map(describeStep)
    .flatMap(({ label, why, commands }) => [`- ${label}. ${why}`, ...commands.map((command) => `    ${command}`)]);
  return [NEXT_STEPS_TITLE, endingSentence(ending), ...steps, TRIALS_NOTE].join('\n');
}

export const scanPrinters: Printers = {
  scan(scan) {
    const { dataset, horizons, inputs, threshold, findings } = scan;
    const mark = (t: number | null): string => (t === null ? '' : signedT(t) + (Math.abs(t) >= threshold ? '*' : ' '));
    const grid = [
      ['t', ...horizons.map((bars) => `${horizonText(bars, dataset.interval)} `)],
      ...inputs.map(({ input, t }) => [input, ...t.map(mark)]),
    ];
    const sound = findings.filter(({ doubt }) => !doubt);
    const doubts = findings.flatMap(({ input, doubt }) => (doubt ? [{ input, text: doubtText(doubt) }] : []));
    const doubtLines = [...new Set(doubts.map(({ text }) => text))].map(
      (text) =>
        `${[...new Set(doubts.filter((one) => one.text === text).map(({ input }) => input))].join(', ')}: ${text}`,
    );
    return paragraphs(
      `A scan of ${dataset.name}${dataset.simulated ? ' (a simulated market)' : ''}: ${describeScan(scan)}`,
      `${table(grid)}\n* marks a finding. Above 0, a high value of the input comes before a rise.`,
      findings.length > 0 && cellsText(findingsTable(scan)),
      doubtLines.join('\n'),
      sound.length > 0 &&
        [
          `Rules that trade them. Each that you try with ${commandOf(['backtest', dataset.name, '--rule', 'RULE'])} counts as a trial.`,
          ...sound.map(({ rule }) => `  ${rule}`),
        ].join('\n'),
      costsAndSizing(scan.accounting),
      ...scan.warnings,
      scanSentence(scan),
    );
  },

  power: (power) =>
    paragraphs(
      `The power of ${power.preset} on ${power.dataset.name}${power.dataset.simulated ? ' (a simulated market)' : ''}. ${describePower(power)}`,
      `${cellsText(powerTable(power))}\nNet Sharpe is the median after costs. If known is how often a rule that knows the edge passed.`,
      costsAndSizing(power.accounting),
      ...power.warnings,
      powerSentence(power),
    ),
};
