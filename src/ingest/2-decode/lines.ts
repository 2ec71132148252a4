// A text file as text, as lines, or as pieces of whole lines.
import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../contract/errors';
import type { Source } from '../1-unpack/unpack';
import { MAX_LINE_BYTES } from '../shared/limits';

export const NEWLINE = 10;
const RETURN = 13;
const READ_BYTES = 2 ** 18;
export const MAX_PIECE_BYTES = MAX_LINE_BYTES + READ_BYTES;

/** Reads into one buffer and on this thread: a stream's fresh buffers and waits cost as much as scanning them. */
function* readBytes(path: string, atOnce: number): Generator<Buffer> {
  const [file, bytes] = [openSync(path, 'r'), Buffer.allocUnsafe(atOnce)];
  try {
    for (let length; (length = readSync(file, bytes)) > 0;) yield bytes.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

export function* readText({ path, encoding }: Source, atOnce = READ_BYTES): Generator<string> {
  const decoder = new TextDecoder(encoding);
  for (const bytes of readBytes(path, atOnce)) yield decoder.decode(bytes, { stream: true });
}

function* readUtf8(source: Source, atOnce: number): Generator<Buffer> {
  if ((source.encoding ?? 'utf-8') === 'utf-8') yield* readBytes(source.path, atOnce);
  else for (const text of readText(source, Math.ceil(atOnce / 4))) yield Buffer.from(text);
}

function endOfLastLine(bytes: Buffer): number {
  // Returns at the very end may be half of a line end.
  const lastFilled = bytes.findLastIndex((byte) => byte !== RETURN);
  return bytes.lastIndexOf(NEWLINE) + 1 || bytes.subarray(0, lastFilled + 1).lastIndexOf(RETURN) + 1;
}

/** Whole lines in UTF-8, many at a time. Each piece lasts until the next is asked for. */
export async function* readPieces(source: Source): AsyncGenerator<Buffer> {
  const { name, partial, bytes: size } = source;
  // Thousands of small files must not each claim the room of a large one. Decoding at most triples a size.
  const pending = Buffer.allocUnsafe(Math.min(MAX_PIECE_BYTES, 3 * size));
  let length = 0;
  for (const bytes of readUtf8(source, Math.min(READ_BYTES, size))) {
    if (bytes.includes(0)) throw new UserError('unsupported-file', { file: name, kind: 'binary' });
    pending.set(bytes, length);
    length += bytes.length;
    const end = endOfLastLine(pending.subarray(0, length));
    if (length - end > MAX_LINE_BYTES)
      throw new UserError('file-over-limit', { file: name, limit: 'line', most: MAX_LINE_BYTES });
    if (end > 0) yield pending.subarray(0, end);
    length = pending.copy(pending, 0, end, length);
    // A moment in which to hear a cancel.
    await setImmediate();
  }
  if (length > 0 && !partial) yield pending.subarray(0, length);
}

const decoder = new TextDecoder();

export function linesIn(piece: Buffer): string[] {
  const lines = decoder.decode(piece).split(/\r*\n|\r/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The lines of a file, many at a time. */
export async function* readLines(source: Source): AsyncGenerator<string[]> {
  for await (const piece of readPieces(source)) yield linesIn(piece);
}
