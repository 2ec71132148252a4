// A part of a report as plain data. The window, the HTML file and the command line lay it out.
import type { Chart } from './charts/shapes';

export interface Cell {
  text: string;
  /** A plain line that explains it. */
  help?: string;
  /** A class of the theme: `gain`, `loss`, `muted` or `formula`. */
  tone?: string;
}

/** A panel's table as plain text, its headings first. */
export const textRows = ({ table }: Pick<Panel, 'table'>): string[][] =>
  table ? [table.headings, ...table.rows].map((row) => row.map(({ text }) => text)) : [];

export interface Panel {
  title: string;
  help: string;
  /** What it comes to, in a sentence. */
  lead?: string;
  /** It takes the whole width, and the others half. */
  wide?: true;
  /** The first `words` columns are words, and the rest figures. The first cell of a row heads it. */
  table?: { headings: Cell[]; words: number; rows: Cell[][] };
  /** What some rows stand for, where that is too long for a column. */
  terms?: (Cell & { name: string })[];
  chart?: Chart;
  /** Said under it, or in place of it where there is nothing to draw. */
  note?: string;
}
