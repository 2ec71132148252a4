// A file of JSON lines that are only ever added. Each ends with its checksum. A last line that a kill cut short is no line.
import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { UserError } from '../contract/errors';
import { refuseLostLock } from './holds';

const NEWLINE = 10;
const CHUNK = 2 ** 16;
const SEAL = /,"crc":(\d+)}$/;

/** `end` is where the next line begins. */
export interface Line<Value> {
  value: Value;
  end: number;
}

export class LineLog<Value extends object> {
  /** @param name that of the forward test that it belongs to */
  constructor(
    readonly path: string,
    private readonly name: string,
  ) {}

  get size(): number {
    return fs.statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
  }

  private withFile<Result>(flags: string, work: (file: number) => Result): Result {
    const file = fs.openSync(this.path, flags);
    try {
      return work(file);
    } finally {
      fs.closeSync(file);
    }
  }

  private bytesAt(start: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return this.withFile('r', (file) => bytes.subarray(0, fs.readSync(file, bytes, 0, length, start)));
  }

  private parse(line: string): Value {
    const seal = SEAL.exec(line);
    const json = `${line.slice(0, seal?.index)}}`;
    if (crc32(json) === Number(seal?.[1])) return JSON.parse(json);
    throw new UserError('damaged', { kind: 'forward', name: this.name, path: this.path });
  }

  /** Where the line that holds this byte begins. */
  private lineStart(at: number): number {
    for (let end = at, length = 2048; end > 0; end -= length, length = CHUNK) {
      const start = Math.max(0, end - length);
      const found = this.bytesAt(start, end - start).lastIndexOf(NEWLINE);
      if (found >= 0) return start + found + 1;
    }
    return 0;
  }

  /** Where its last whole line ends. */
  get end(): number {
    return this.lineStart(this.size);
  }

  /** The lines from one that begins here, oldest first. */
  *from(offset: number, chunk = 16 * CHUNK): Generator<Line<Value>> {
    for (const { size } = this; offset < size;) {
      const bytes = this.bytesAt(offset, chunk);
      let start = 0;
      for (let stop; (stop = bytes.indexOf(NEWLINE, start)) >= 0; start = stop + 1)
        yield { value: this.parse(bytes.toString('utf8', start, stop)), end: offset + stop + 1 };
      if (start === 0 && bytes.length < chunk) return;
      if (start === 0) chunk *= 2;
      offset += start;
    }
  }

  /** The line that holds this byte, which is before `end`. */
  at(byte: number): Value {
    const [{ value }] = this.from(this.lineStart(byte), 2048);
    return value;
  }

  /** The latest lines, newest first. */
  *backwards(): Generator<Value> {
    for (let end = this.end; end > 0;) {
      const start = this.lineStart(end - 1);
      yield this.parse(this.bytesAt(start, end - 1 - start).toString());
      end = start;
    }
  }

  get last(): Value | undefined {
    const [last] = this.backwards();
    return last;
  }

  /** Returns once they are on the disk, with where they end. Only the holder of the test's lock may call it. */
  append(values: Value[]): number {
    const lines = values
      .map((value) => JSON.stringify(value))
      .map((json) => `${json.slice(0, -1)},"crc":${crc32(json)}}\n`);
    const [text, { end, size }] = [lines.join(''), this];
    refuseLostLock();
    if (end < size) fs.truncateSync(this.path, end);
    fs.appendFileSync(this.path, text, { flush: true });
    return end + Buffer.byteLength(text);
  }
}
