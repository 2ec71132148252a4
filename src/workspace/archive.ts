// Models, checkpoints and cached decisions are each a zip of one JSON manifest and some arrays of numbers.
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

const MANIFEST = 'manifest.json';

type Numbers = Float32Array | Float64Array;

/** An array's entry is named for its kind: weights.f32, theta.f64. They are little-endian, as every supported machine is. */
export function pack(manifest: unknown, arrays: Record<string, Numbers>): Uint8Array {
  const entries = Object.entries(arrays).map(([name, array]) => [
    `${name}.f${8 * array.BYTES_PER_ELEMENT}`,
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
  ]);
  return zipSync(
    { [MANIFEST]: strToU8(JSON.stringify(manifest, null, 1)), ...Object.fromEntries(entries) },
    { level: 0 },
  );
}

/** Throws whatever the zip or JSON reader throws, and a RangeError before unpacking more than `mostBytes`. */
export function unpack(zip: Uint8Array, mostBytes = Infinity): { manifest: unknown; array(name: string): Numbers } {
  let bytes = 0;
  const entries = unzipSync(zip, {
    filter({ originalSize }) {
      if ((bytes += originalSize) > mostBytes) throw new RangeError(`it unpacks to over ${mostBytes / 2 ** 20} MiB`);
      return true;
    },
  });
  const entry = (name: string): Uint8Array => {
    if (!entries[name]) throw new Error(`it has no ${name}`);
    return entries[name];
  };
  return {
    manifest: JSON.parse(strFromU8(entry(MANIFEST))),
    // The copy aligns the bytes, and frees them from the rest of the file.
    array: (name) =>
      entries[`${name}.f64`]
        ? new Float64Array(new Uint8Array(entry(`${name}.f64`)).buffer)
        : new Float32Array(new Uint8Array(entry(`${name}.f32`)).buffer),
  };
}
