/** Rows as aligned columns. The first `textColumns` are set to the left, and the figures after them to the right. */
export function table(rows: string[][], textColumns = 1): string {
  const widths = rows[0].map((_, column) => rows.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  const aligned = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(aligned).join('  ').trimEnd()).join('\n');
}

export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');

export const unreadableLines = (items: { name: string; reason: string }[]): string =>
  items.map(({ name, reason }) => `"${name}" will not open. ${reason}`).join('\n');
