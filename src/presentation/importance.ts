import type { Importance } from '../contract/importance';
import type { Panel } from './panels';

/** Of some seventy inputs, few matter. */
const SHOWN = 6;

/** An input as the user wrote it: a column without its prefix. */
export const inputLabel = (name: string): string => name.replace(/^column:/, '');

/** The inputs that mattered most. `width` is a bar's length, as a fraction of the longest. */
export function topInputs({ inputs }: Importance) {
  return inputs
    .filter(({ effect }) => effect > 0)
    .slice(0, SHOWN)
    .map(({ name, members, effect }) => ({
      label: members.length > 1 ? `${name} (${members.length} inputs)` : inputLabel(name),
      members: members.map(inputLabel).join(', '),
      figure: effect < 0.005 ? '<1%' : `${Math.round(100 * effect)}%`,
      width: effect / inputs[0].effect,
    }));
}

export function importancePanel(importance: Importance): Panel {
  const rows = topInputs(importance).map(({ label, figure }) => [{ text: label }, { text: figure }]);
  const table = rows.length > 0 ? { headings: [{ text: 'Input' }, { text: 'Effect' }], words: 1, rows } : undefined;
  return { title: 'Inputs that mattered', help: importance.summary, table };
}
