// V8 renames and removes its flags, and answers an unknown one with a printed line. So they are chosen from its own list.

export interface V8Tuning {
  flags: string[];
  /** The flag among them that fuses pairs of 128-bit vectors into 256-bit ones. Null where that cannot be done. */
  widening: string | null;
}

/** @param help what V8 prints for `--help`: the processor's features, and then each flag with its default */
export function tuningFor(help: string, version: number): V8Tuning {
  const named = (...names: string[]): string[] => names.filter((name) => help.includes(`  --${name} (`));
  const off = named(
    // The baseline compiler's code is several times slower, and would run for the first moments of every job.
    'liftoff',
    // With that turned off this late, V8 14.6 crashes on inlining a call, direct or not, in any module that it compiles afterwards.
    'wasm-inlining',
    'wasm-inlining-call-indirect',
  );
  // V8 12 has the flag, but leaves our loops as they are.
  const canWiden = help.includes(' AVX2=1') && version >= 13;
  const [widening = null] = canWiden ? named('wasm-revectorize', 'experimental-wasm-revectorize') : [];
  const on = [...named('experimental-wasm-relaxed-simd'), ...(widening ? [widening] : [])];
  return { flags: [...off.map((name) => `--no-${name}`), ...on.map((name) => `--${name}`)], widening };
}
