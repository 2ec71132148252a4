import type { InputReport } from '../contract/importance';
import type { Worded } from '../contract/messages';
import { inputLabel, topInputs } from '../presentation/importance';
import type { Printers } from './printers';
import { paragraphs, table } from './table';

const MOST_NAMED = 8;

function unusedLine(columns: string[]): string {
  const more = columns.length > MOST_NAMED ? ` and ${columns.length - MOST_NAMED} more` : '';
  return `No input reads these columns of the dataset: ${columns.slice(0, MOST_NAMED).join(', ')}${more}. Add one with --feature NAME, or all with --feature columns.`;
}

export function inputsText({ importance, unusedColumns = [] }: Worded<InputReport>): string {
  const rows = importance ? topInputs(importance).map(({ label, figure }) => [label, figure]) : [];
  return paragraphs(
    [rows.length > 0 && table([['Inputs that mattered', 'Effect'], ...rows]), importance?.summary]
      .filter(Boolean)
      .join('\n'),
    unusedColumns.length > 0 && unusedLine(unusedColumns),
  );
}

export const inputPrinters: Printers = {
  listInputSets: (sets) =>
    paragraphs(
      ...sets.map(({ name, help, members, isFormulas, refusal }) =>
        [`${name}: ${help}`, refusal ?? members.map(inputLabel).join(isFormulas ? '\n    ' : ', ')].join('\n    '),
      ),
      'Add one to a run or a study with --feature NAME. To use only some, write --set features=NAME,NAME.',
    ),
};
