// Models, checkpoints and cached decisions are each a zip of one JSON manifest and some arrays of numbers.
import { crc32, inflateRawSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import yauzl from 'yauzl';
import { type Fields, type Message, message } from '../contract/messages';

const MANIFEST = 'manifest.json';

type Numbers = Float32Array | Float64Array;

/**
 * An array's entry is named for its kind: weights.f32, theta.f64. They are little-endian, as every supported machine is.
 * @param mtime a fixed one makes the same content the same bytes
 */
export function pack(manifest: unknown, arrays: Record<string, Numbers>, mtime?: Date): Uint8Array {
  const entries = Object.entries(arrays).map(([name, array]) => [
    `${name}.f${8 * array.BYTES_PER_ELEMENT}`,
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
  ]);
  return zipSync(
    { [MANIFEST]: strToU8(JSON.stringify(manifest, null, 1)), ...Object.fromEntries(entries) },
    { level: 0, mtime },
  );
}

/** How many of a file's first bytes `isPacked` needs. A zip's first entry has its name at byte 30. */
export const HEAD_BYTES = 30 + MANIFEST.length;
export const isPacked = (head: Buffer): boolean => head.toString('latin1', 30, HEAD_BYTES) === MANIFEST;

export interface Archive {
  manifest: unknown;
  array(name: string): Numbers;
}

/** What is wrong with an archive's content. Its reader knows which item it is, and tells the user. */
export class Damage extends Error {
  constructor(readonly detail: Message) {
    super(JSON.stringify(detail));
  }
}

const damage = (found: Fields['bad-archive']): Damage => new Damage(message('bad-archive', found));

async function entriesOf(bytes: Uint8Array, mostBytes: number): Promise<Map<string, Uint8Array>> {
  const zip = await yauzl.fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  const entries = new Map<string, Uint8Array>();
  let total = 0;
  for await (const entry of zip.eachEntry()) {
    if ((total += entry.uncompressedSize) > mostBytes) throw damage({ problem: 'too-large', mostBytes });
    // Not by yauzl's streams, which copy twice and take longer to set up than a model takes to read.
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const stored = bytes.subarray(fileDataStart, fileDataStart + entry.compressedSize);
    const limit = { maxOutputLength: Math.max(1, entry.uncompressedSize) };
    const content = new Uint8Array(entry.compressionMethod === 0 ? stored : inflateRawSync(stored, limit));
    if (crc32(content) !== entry.crc32) throw damage({ problem: 'checksum', entry: entry.fileName });
    entries.set(entry.fileName, content);
  }
  return entries;
}

function parseManifest(content: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(content));
  } catch {
    throw damage({ problem: 'not-json' });
  }
}

/** Throws `Damage` on any damage, and before unpacking more than `mostBytes`. */
export async function unpack(bytes: Uint8Array, mostBytes = Infinity): Promise<Archive> {
  const entries = await entriesOf(bytes, mostBytes).catch((error) => {
    throw error instanceof Damage ? error : damage({ problem: 'not-zip' });
  });
  const contentOf = (entry: string, multipleOf = 1): Uint8Array => {
    const content = entries.get(entry);
    if (!content) throw damage({ problem: 'missing', entry });
    if (content.length % multipleOf !== 0) throw damage({ problem: 'length', entry });
    return content;
  };
  return {
    manifest: parseManifest(contentOf(MANIFEST)),
    array: (name) =>
      entries.has(`${name}.f64`)
        ? new Float64Array(contentOf(`${name}.f64`, 8).buffer)
        : new Float32Array(contentOf(`${name}.f32`, 4).buffer),
  };
}
