import { type Judgement, VERDICTS } from '../contract/verdict';
import { table } from './table';

/** Null for a result with nothing out of sample. */
export function verdictText({ verdict, summary, tests, evidence }: Partial<Judgement>): string | null {
  if (!verdict || !tests || !evidence) return null;
  const rows = tests.map(({ label, needs, figure, passed }) => [
    passed ? '  pass' : '  FAIL',
    label,
    figure,
    `needs ${needs}`,
  ]);
  return `${VERDICTS[verdict].toUpperCase()}, from ${evidence.range.from} to ${evidence.range.to}.\n${summary}\n${table(rows, 4)}`;
}
