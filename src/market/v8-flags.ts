// V8 renames and removes its flags, and answers an unknown one with a printed line. So they are chosen from its own list.

export interface V8Tuning {
  flags: string[];
  /** The flag among them that fuses pairs of 128-bit vectors into 256-bit ones. Null where that cannot be done. */
  widening: string | null;
}

/** @param help what V8 prints for `--help`: the processor's features, and then each flag with its default */
export function tuningFor(help: string, version: number): V8Tuning {
  const named = (...names: string[]): string[] => names.filter((name) => help.includes(`  --${name} (`));
  // The baseline compiler's code is several times slower, and would run for the first moments of every job. The mask skips
  // that compiler for a module's first 32 functions, which are all of ours, and is safe for modules that are loaded already.
  const mask = named('wasm-tier-mask-for-testing').map((name) => `--${name}=-1`);
  // The last resort. It needs inlining off too, and V8 13 then crashes in a new instance of a module that has run before.
  const off = named('liftoff', 'wasm-inlining', 'wasm-inlining-call-indirect').map((name) => `--no-${name}`);
  // V8 12 has the flag, but leaves our loops as they are.
  const canWiden = help.includes(' AVX2=1') && version >= 13;
  const [widening = null] = canWiden ? named('wasm-revectorize', 'experimental-wasm-revectorize') : [];
  const on = [...named('experimental-wasm-relaxed-simd'), ...(widening ? [widening] : [])];
  return { flags: [...(mask.length > 0 ? mask : off), ...on.map((name) => `--${name}`)], widening };
}
