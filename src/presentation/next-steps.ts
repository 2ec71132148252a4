// What to do after a study that did not pass: a label for a button, a reason, and the same as a command.
import type { NextStep, NextSteps } from '../contract/scan';
import { scanSentence } from './scan';
import { formatRange } from './times';

export const NEXT_STEPS_TITLE = 'What is there, and could it have been found?';
export const TRIALS_NOTE =
  'A backtest or a study that you run from here counts as a trial. A scan and a test of power do not.';

export const endingSentence = ({ scan }: NextSteps): string =>
  scan
    ? `Scanned before the first test range, ${formatRange(scan.range)}: ${scanSentence(scan)}`
    : 'The bars before the first test range are too few to scan, or their prices never move.';

/** Double quotes do in every usual shell, unless the text has a character that one of them would act on. */
function word(text: string): string {
  if (/^[\w.,:=+/-]+$/.test(text)) return text;
  return /["$`\\!]/.test(text) ? `'${text.replaceAll("'", "'\\''")}'` : `"${text}"`;
}

export function commandOf(words: string[], settings: Record<string, unknown> = {}): string {
  const flags = Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${value}`]);
  return ['holdout', ...words, ...flags].map(word).join(' ');
}

export function describeStep(step: NextStep): { label: string; why: string; commands: string[] } {
  const { dataset, settings } = step;
  const features = (formulas: string[]): string[] => formulas.flatMap((formula) => ['--feature', formula]);
  switch (step.code) {
    case 'scan':
      return {
        label: 'Open the scan',
        why: 'See every input by horizon.',
        commands: [commandOf(['scan', dataset, '--to', step.to, ...features(step.feature)], settings)],
      };
    case 'backtest-rule':
      return {
        label: "Backtest the finding's rule",
        why: step.pays
          ? 'Judge it on the bars after the scan, at your costs.'
          : 'Judge it on the bars after the scan. At your costs it will probably lose.',
        commands: [commandOf(['backtest', dataset, '--rule', step.rule, '--from', step.from], settings)],
      };
    case 'study-input':
      return {
        label: `Study again with ${step.input}`,
        why: 'This study did not have that input.',
        commands: [commandOf(['study', dataset, '--preset', step.preset, ...features(step.feature)], settings)],
      };
    case 'longer-bars':
      return {
        label: `Study on ${step.interval} bars`,
        why: 'Their moves are larger beside the cost of a fill.',
        commands: [
          ...(step.longer.exists
            ? []
            : [commandOf(['datasets', 'resample', dataset, step.interval, '--name', step.longer.name])]),
          commandOf(['study', step.longer.name, '--preset', step.preset], settings),
        ],
      };
    case 'power':
      return {
        label: 'Check the power',
        why: 'Plant edges in these bars, and see how large one must be for this recipe to find it.',
        commands: [commandOf(['power', dataset, '--preset', step.preset], settings)],
      };
  }
}
