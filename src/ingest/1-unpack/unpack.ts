// From the paths that a user gave to plain files: folders are listed and archives unpacked.
import { createReadStream, createWriteStream } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { crc32, createGunzip } from 'node:zlib';
import yauzl from 'yauzl';
import { Cancelled, UserError } from '../../contract/errors';
import type { Monitor } from '../../contract/events';
import type { PackedFormat } from '../../contract/messages/ingest';
import { makeScratch } from '../../workspace/scratch';
import { asUserError } from '../../workspace/system-errors';
import {
  MAX_ARCHIVE_DEPTH,
  MAX_FILES,
  MAX_PACKING_RATIO,
  MAX_UNPACKED_BYTES,
  refuseTooLargeToHold,
} from '../shared/limits';
import { encodingOf, SAMPLE_BYTES } from './encoding';

export interface Source {
  path: string;
  /** As messages call it. */
  name: string;
  bytes: number;
  format: 'text' | 'json' | 'xlsx' | 'parquet' | 'feather';
  /** Of text and JSON. */
  encoding?: string;
  /** Only its beginning was unpacked, for a preview. */
  partial?: boolean;
}

/** A path, or a table that a program holds. */
export type PathOrSource = string | Source;

export const nameOf = (given: PathOrSource): string => (typeof given === 'string' ? basename(given) : given.name);

export const bytesOf = (sources: Source[]): number => sources.reduce((sum, { bytes }) => sum + bytes, 0);

/** Any small archive may unpack to this much, however well it packed. */
const FREE_BYTES = 64e6;
const allowedFrom = (packedBytes: number): number =>
  Math.min(MAX_UNPACKED_BYTES, FREE_BYTES + packedBytes * MAX_PACKING_RATIO);

/** What is known of a packed file while it is unpacked. */
interface Packing {
  /** How much of its archive is done. */
  fraction(): number;
  /** How many packed bytes have gone into what came out so far. */
  bytes(): number;
  crc?: number;
}

const PREVIEW = { bytes: 4e6, files: 40 };

/** What systems and vendors leave beside the data. Only files found in a folder or an archive are passed over. */
const HIDDEN = /(?:^|[\\/])(?:\.|__MACOSX|~\$|Thumbs\.db$|desktop\.ini$)/i;
const NOT_DATA =
  /(?:^|[\\/])(?:readme|licen[cs]e)[^\\/]*$|\.(?:checksum|md5|sha\d*|md|pdf|html?|png|jpe?g|docx?|log)$/i;

const byName = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

/** How zstd, xz, 7z, rar and bzip2 files begin. */
const OTHER_ARCHIVES = ['\x28\xb5\x2f\xfd', '\xfd7zXZ', '7z\xbc\xaf', 'Rar!\x1a', 'BZh91AY'];

export async function firstBytes(path: string, count: number): Promise<Buffer> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(count), 0, count, 0).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

/** By content, since names lie. */
function formatOf(bytes: Buffer, file: string): Source['format'] | 'gzip' | 'zip' {
  const start = bytes.toString('latin1', 0, 8);
  if (start.startsWith('\x1f\x8b')) return 'gzip';
  if (start.startsWith('PK\x03\x04')) return 'zip';
  if (start.startsWith('PAR1')) return 'parquet';
  if (start.startsWith('ARROW1')) return 'feather';
  if (start.startsWith('\xd0\xcf\x11\xe0')) throw new UserError('unsupported-file', { file, kind: 'xls' });
  if (OTHER_ARCHIVES.some((mark) => start.startsWith(mark)))
    throw new UserError('unsupported-file', { file, kind: 'archive' });
  return 'text';
}

const JSON_START = /^\s*(?:\{|\[\s*[[\]{\d"])/;

/** Returns a handler that gives a failure to read a file its cause. `format` is that of the library which was at work. */
export function blame(file: string, format?: PackedFormat): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    if (error instanceof UserError) throw error;
    if (error.name === 'AbortError') throw new Cancelled();
    if (error.code === 'ENOENT') throw new UserError('no-such-file', { path: file });
    if (error.code === 'ENOSPC') throw new UserError('no-room-to-unpack', { file });
    if (error.syscall) throw asUserError(Object.assign(error, { path: error.path ?? file }));
    throw format ? new UserError('unreadable-file', { file, format }) : error;
  };
}

const tooLarge = (file: string): Error =>
  new UserError('archive-too-large', { file, ratio: MAX_PACKING_RATIO, bytes: MAX_UNPACKED_BYTES });

class Unpacker {
  readonly sources: Source[] = [];
  readonly passedOver: string[] = [];
  private unpackedFiles = 0;
  /** How much more the present archive may unpack to. */
  private allowance = 0;

  constructor(
    private readonly scratch: string,
    private readonly monitor: Monitor,
    private readonly preview: boolean,
    private readonly encoding: string | undefined,
  ) {}

  private get isFull(): boolean {
    return this.preview && this.sources.length >= PREVIEW.files;
  }

  async addPath(path: string): Promise<void> {
    const isFolder = (await stat(path)).isDirectory();
    const names = isFolder ? (await readdir(path, { recursive: true })).sort(byName) : [basename(path)];
    for (const name of names) {
      const file = isFolder ? join(path, name) : path;
      if (this.isFull || (isFolder && !this.isWanted(name))) continue;
      const details = await stat(file);
      if (!details.isFile()) continue;
      this.allowance = allowedFrom(details.size);
      await this.addFile(file, name, 0).catch(blame(name));
    }
  }

  private isWanted(name: string): boolean {
    if (HIDDEN.test(name)) return false;
    if (NOT_DATA.test(name)) this.passedOver.push(name);
    return !NOT_DATA.test(name);
  }

  private async addFile(path: string, name: string, depth: number, partial = false): Promise<void> {
    if (depth > MAX_ARCHIVE_DEPTH)
      throw new UserError('file-over-limit', { file: name, limit: 'depth', most: MAX_ARCHIVE_DEPTH });
    if (Math.max(this.sources.length, this.unpackedFiles) >= MAX_FILES)
      throw new UserError('too-many-files', { most: MAX_FILES });
    const [start, { size: bytes }] = await Promise.all([firstBytes(path, SAMPLE_BYTES), stat(path)]);
    const format = formatOf(start, name);
    if (format === 'text') {
      const encoding = encodingOf(start, this.encoding);
      const isJson = JSON_START.test(new TextDecoder(encoding).decode(start));
      return void this.sources.push({ path, name, bytes, format: isJson ? 'json' : format, encoding, partial });
    }
    if (format === 'zip') return this.addZip(path, name, depth).catch(blame(name, 'zip'));
    if (format !== 'gzip') return void this.sources.push({ path, name, bytes, format, partial });
    const packed = createReadStream(path);
    const unpacked = packed.pipe(createGunzip({ chunkSize: 2 ** 20 })).on('close', () => packed.destroy());
    packed.on('error', (error) => unpacked.destroy(error));
    const packing = { fraction: () => packed.bytesRead / bytes, bytes: () => packed.bytesRead };
    await this.extract(unpacked, name, depth, packing).catch(blame(name, 'gzip'));
  }

  private async addZip(path: string, name: string, depth: number): Promise<void> {
    const zip = await yauzl.openPromise(path, { autoClose: false });
    try {
      if (zip.entryCount > MAX_FILES)
        throw new UserError('file-over-limit', { file: name, limit: 'entries', most: MAX_FILES });
      const entries: yauzl.Entry[] = [];
      for await (const entry of zip.eachEntry()) if (!entry.fileName.endsWith('/')) entries.push(entry);
      const bytes = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
      if (bytes > this.allowance) throw tooLarge(name);
      if (entries.some(({ fileName }) => fileName === 'xl/workbook.xml')) {
        refuseTooLargeToHold(name, bytes);
        return void this.sources.push({ path, name, bytes, format: 'xlsx' });
      }
      entries.sort((a, b) => byName(a.fileName, b.fileName));
      for (const [index, entry] of entries.entries()) {
        const inner = `${name}/${entry.fileName}`;
        if (this.isFull || !this.isWanted(entry.fileName)) continue;
        const packing = { fraction: () => index / entries.length, bytes: () => entry.compressedSize, crc: entry.crc32 };
        await this.extract(await zip.openReadStreamPromise(entry), inner, depth, packing);
      }
    } finally {
      zip.close();
    }
  }

  /** An entry's own name is never used as a path. */
  private async extract(content: Readable, name: string, depth: number, packing: Packing) {
    const path = join(this.scratch, `unpacked-${this.unpackedFiles++}`);
    let [bytes, crc, partial, isText] = [0, 0, false, false];
    const watch = async function* (this: Unpacker) {
      for await (const chunk of content as AsyncIterable<Buffer>) {
        this.allowance -= chunk.length;
        if (this.allowance < 0 || bytes > allowedFrom(packing.bytes())) throw tooLarge(name);
        if (bytes === 0) isText = !/^(?:\W{0,8}[[{]|PK|PAR1|ARROW1|.\x8b)/s.test(chunk.toString('latin1', 0, 16));
        if (packing.crc !== undefined) crc = crc32(chunk, crc);
        bytes += chunk.length;
        this.monitor.report({ stage: 'Unpacking', fraction: packing.fraction() });
        yield chunk;
        if ((partial = this.preview && isText && bytes > PREVIEW.bytes)) return;
      }
    };
    await makeScratch(this.scratch);
    await pipeline(watch.call(this), createWriteStream(path), { signal: this.monitor.signal });
    if (!partial && crc !== (packing.crc ?? crc)) throw new UserError('wrong-checksum', { file: name });
    await this.addFile(path, name, depth + 1, partial);
  }
}

/** `scratch` is a folder for what is unpacked. A preview takes only the first files, and the beginning of each. */
export async function unpack(
  paths: PathOrSource[],
  scratch: string,
  monitor: Monitor,
  preview = false,
  encoding?: string,
) {
  const unpacker = new Unpacker(scratch, monitor, preview, encoding);
  for (const path of new Set(paths)) {
    if (typeof path === 'string') await unpacker.addPath(path).catch(blame(path));
    else unpacker.sources.push(path);
  }
  const { sources, passedOver } = unpacker;
  if (sources.length === 0) throw new UserError('no-market-file', { paths: paths as string[] });
  return { sources, passedOver };
}
