// Tables of separated text.
import { createReadStream } from 'node:fs';
import { DecodeStream } from 'encoding-sniffer';
import Papa from 'papaparse';
import { UserError } from '../../contract/errors';
import { MAX_LINE_BYTES } from './limits';
import { plainBlocks } from './plain-text';
import type { Source } from './sources';
import { type Block, blockOfRows, type Body, HEAD_ROWS, shareOf, type Table } from './table';

export function readText(path: string): AsyncIterable<string> {
  const [file, text] = [createReadStream(path), new DecodeStream({ defaultEncoding: 'utf-8' })];
  file.on('error', (error) => text.destroy(error));
  return file.pipe(text).on('close', () => file.destroy());
}

/** The lines of a file, many at a time. */
export async function* readLines({ path, name, partial }: Source): AsyncGenerator<string[]> {
  let rest = '';
  for await (const text of readText(path)) {
    if (text.includes('\0')) throw new UserError(`${name} is not text, nor any other format that Holdout reads.`);
    // A return at the very end may be half of a line end.
    const lines = (rest + text).split(/\r*\n|\r(?!\r*$)/);
    rest = lines.pop() ?? '';
    if (rest.length > MAX_LINE_BYTES) throw new UserError(`${name} has a line of over 1 MB, so it is not a table.`);
    yield lines;
  }
  if (rest && !partial) yield [rest];
}

/** A row a line, so that a stray quote costs one row and line numbers stay true. */
function split(lines: string[], separator: string): string[][] {
  const texts = separator === ' ' ? lines.map((line) => line.trim().replace(/ +(?! |[ap]m\b)/gi, '\t')) : lines;
  const options = { delimiter: separator === ' ' ? '\t' : separator, newline: '\n' as const };
  const parse = (text: string): string[][] => Papa.parse<string[]>(text, options).data;
  const together = parse(texts.join('\n'));
  const rows = together.length === texts.length ? together : texts.map((text) => parse(text)[0] ?? []);
  for (const row of rows) for (let index = 0; index < row.length; index++) row[index] = row[index].trim();
  return rows;
}

/** Commas and spaces also turn up inside numbers and dates, so they come last. */
const SEPARATORS = ['\t', ';', '|', ',', ' '];

function findSeparator(lines: string[]): string {
  const sample = lines.filter((line) => /\d/.test(line)).slice(-100);
  const splitsEvenly = (separator: string): boolean => {
    const widths = split(sample, separator).map((row) => row.filter(Boolean).length);
    return shareOf(widths, (width) => width > 1) >= 0.5;
  };
  return SEPARATORS.find(splitsEvenly) ?? ',';
}

export async function textTable(source: Source): Promise<Table> {
  let lines: string[] = [];
  for await (const more of readLines(source)) if ((lines = lines.concat(more)).length >= HEAD_ROWS) break;
  const lineBytes = lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0) / lines.length;
  lines = lines.slice(0, HEAD_ROWS);
  const separator = findSeparator(lines);
  const head = split(lines, separator);

  async function* blocks(body: Body): AsyncGenerator<Block> {
    const next = yield* plainBlocks(source, head, separator, body);
    if (next === null) return;
    let start = 0;
    for await (const lines of readLines(source)) {
      const wanted = lines.slice(Math.max(0, next - start));
      start += lines.length;
      if (wanted.length > 0) yield blockOfRows(split(wanted, separator), start - wanted.length);
    }
  }
  const numbering = { word: 'line', first: 1 };
  return { name: source.name, head, separator, numbering, length: source.bytes / lineBytes, blocks };
}
