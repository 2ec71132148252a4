// What an import found and what it did about it, with counts and line numbers.
import { type Code, type Coded, message, type Message, type Text } from '../../contract/messages';
import { type Place, ROW_FINDINGS, type RowFinding } from '../../contract/messages/ingest';

/** What messages call a table's rows, and the number that they give the first. */
export interface Numbered {
  name: string;
  numbering: {
    unit: Place['unit'];
    first: number;
    /** In a part of a file, the file's row for each. */ rows?: ArrayLike<number>;
  };
}

export const placeIn = ({ name, numbering: { unit, first, rows } }: Numbered, row: number): Place => ({
  file: name,
  unit,
  number: (rows?.[row] ?? row) + first,
});

const SHOWN_PLACES = 5;
const ROWS_A_FILE = 2 ** 36;

/** Rows are given to it by their origin: one number that says both file and row, and so fits in a column. */
export class QualityReport {
  private readonly tables: Numbered[] = [];
  private readonly tallies = new Map<RowFinding, { count: number; origins: number[] }>();
  private readonly remarks = new Map<string, Message>();

  /** Returns the origin of the table's row 0. */
  enter({ name, numbering }: Numbered): number {
    return (this.tables.push({ name, numbering }) - 1) * ROWS_A_FILE;
  }

  fileOf(origin: number): number {
    return Math.floor(origin / ROWS_A_FILE);
  }

  rowOf(origin: number): number {
    return origin % ROWS_A_FILE;
  }

  placeOf(origin: number, withFile = this.tables.length > 1): Place {
    const { file, ...row } = placeIn(this.tables[this.fileOf(origin)], this.rowOf(origin));
    return withFile ? { file, ...row } : row;
  }

  add(finding: RowFinding, origin: number): void {
    const tally = this.tallies.get(finding) ?? { count: 0, origins: [] };
    this.tallies.set(finding, tally);
    if (++tally.count <= SHOWN_PLACES) tally.origins.push(origin);
  }

  forget(finding: RowFinding): void {
    this.tallies.delete(finding);
  }

  count(finding: RowFinding): number {
    return this.tallies.get(finding)?.count ?? 0;
  }

  /** The same note is kept once. */
  note<Own extends Code>(...coded: Coded<Own>): void {
    this.remarks.set(JSON.stringify(coded), message<Own>(...coded));
  }

  get notes(): Message[] {
    const tallied = ROW_FINDINGS.flatMap((finding) => {
      const { count = 0, origins = [] } = this.tallies.get(finding) ?? {};
      const places = origins.map((origin) => this.placeOf(origin));
      return count === 0 ? [] : message('rows-found', { finding, count, places });
    });
    return [...this.remarks.values(), ...tallied];
  }
}

/** Up to three names, or the first of more. */
export const fileNames = (names: string[]): Text =>
  names.length > 3 ? message('many-files', { first: names[0], count: names.length }) : names.join(', ');
