// What a table's extra columns are called in a dataset, and what each becomes when rows are joined into longer bars.
import type { ColumnJoin, ColumnRole } from '../../contract/importing';
import { fractionOf } from '../shared/statistics';
import { isAdditive, isLevel } from './column-names';
import { columnLabel, type Header } from './header';

/** The extra columns that hold the ask less the bid: at a bar's close, and at its open. */
export const [SPREAD, SPREAD_AT_OPEN] = ['spread', 'spread_open'];

/** Unique, and free of what would split a list of names or start a spreadsheet formula. */
export function extraNames(header: Header, roles: ColumnRole[], hasQuotes: boolean): Map<number, string> {
  const names = new Map<number, string>();
  const taken = new Set<string>(hasQuotes ? [SPREAD, SPREAD_AT_OPEN] : []);
  const hasVolumeParts = roles.indexOf('volume') !== roles.lastIndexOf('volume');
  for (const [index, role] of roles.entries()) {
    if (role !== 'extra' && !(role === 'volume' && hasVolumeParts)) continue;
    const plain =
      columnLabel(header, index)
        .replace(/[\p{C}\s,;"<>]+/gu, ' ')
        .replace(/^[ =+@-]+/, '')
        .slice(0, 60)
        .trim() || `column ${index + 1}`;
    // An export writes the extra columns beside these.
    let name = /^(?:time|open|high|low|close|price|volume|adj_close)$/i.test(plain) ? `other ${plain}` : plain;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${plain} ${copy}`;
    taken.add(name.toLowerCase());
    names.set(index, name);
  }
  return names;
}

/** Over the rows where both have a value. */
function correlation(left: number[], right: number[]): number {
  const rows = [...right.keys()].filter((row) => Number.isFinite(left[row] + right[row]));
  const [a, b] = [left, right].map((values) => {
    const mean = rows.reduce((sum, row) => sum + values[row], 0) / rows.length;
    return rows.map((row) => values[row] - mean);
  });
  const dot = (x: number[], y: number[]): number => x.reduce((sum, value, row) => sum + value * y[row], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** Undefined where neither the name nor a run of the values tells. */
export function joinOf(name: string, values: number[], volume: number[] | undefined): ColumnJoin | undefined {
  if (isAdditive(name)) return 'sum';
  if (isLevel(name) || fractionOf(values, Number.isNaN) > 0.5) return 'last';
  const filled = values.filter((value) => !Number.isNaN(value));
  if (new Set(filled).size === 1 && filled[0] !== 0) return 'last';
  // Exchanges write the turnover, the count of trades and the takers' part with no names, and all follow the volume.
  const isAmount = /^column \d+$/.test(name) && filled.every((value) => value >= 0);
  if (isAmount && volume && correlation(values.map(Math.log), volume.map(Math.log)) > 0.5) return 'sum';
  // A level stays near where it was, and a flow does not.
  return correlation(values, values.slice(1)) > 0.9 ? 'last' : undefined;
}
