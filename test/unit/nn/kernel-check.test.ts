import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/market/random';
import { wasmModule } from '../../../src/market/runtime';
import { tuningFor } from '../../../src/market/v8-flags';
import { Arena } from '../../../src/nn/arena';
import { chooseKernels } from '../../../src/nn/compiled-kernels';
import { DropoutMask } from '../../../src/nn/dropout-mask';
import { fingerprints, wrongKernels } from '../../../src/nn/kernel-check';

const helpWith = (features, ...flags) =>
  [`SSE3=1 AVX=1 ${features} FMA3=1`, ...flags.map((flag) => `  --${flag} (about --liftoff)`)].join('\n');

/** The count that begins a module's section of functions. */
function functionsIn(bytes: Buffer): number {
  let at = 8;
  const number = (): number => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * number());
  for (;;) {
    const [section, size] = [number(), number()];
    if (section === 3) return number();
    at += size;
  }
}

describe("V8's flags", () => {
  test.each(['experimental-wasm-revectorize', 'wasm-revectorize'])('widen under the name %s', (name) => {
    const { flags } = tuningFor(helpWith('AVX2=1', name, 'trace-wasm-revectorize', 'liftoff'), 15);
    expect(flags).toEqual(['--no-liftoff', `--${name}`]);
  });

  test('are never ones that it lacks, whose names only look alike', () => {
    const help = helpWith('AVX2=1', 'experimental-wasm-inlining', 'wasm-inlining-budget', 'trace-wasm-revectorize');
    expect(tuningFor(help, 15)).toEqual({ flags: [], widening: null });
  });

  test('leave the baseline compiler on where a mask can keep it from our functions, which are at most 32 a module', () => {
    const help = helpWith('AVX2=0', 'liftoff', 'wasm-inlining', 'wasm-tier-mask-for-testing');
    expect(tuningFor(help, 15).flags).toEqual(['--wasm-tier-mask-for-testing=-1']);
    const counts = readdirSync('dist')
      .filter((file) => file.endsWith('.wasm'))
      .map((file) => functionsIn(readFileSync(`dist/${file}`)));
    expect(Math.min(...counts)).toBeGreaterThan(0);
    expect(Math.max(...counts)).toBeLessThanOrEqual(32);
  });

  test('do not widen on a processor without AVX2', () => {
    expect(tuningFor(helpWith('AVX2=0', 'wasm-revectorize'), 15).widening).toBeNull();
  });
});

describe('the check at start', () => {
  test.each(['kernels', 'half-tiles'])('passes %s, and leaves none of them out', (name) => {
    const module = wasmModule(name);
    const exported = WebAssembly.Module.exports(module).filter(({ kind }) => kind === 'function');
    expect(wrongKernels(module)).toEqual([]);
    expect(new Set(fingerprints(module).map(([kernel]) => kernel))).toEqual(new Set(exported.map(({ name }) => name)));
  });

  test('finds a build whose multiply-add subtracts', () => {
    const [adds, subtracts] = ['\xfd\x85\x02', '\xfd\x86\x02'];
    const bytes = Buffer.from(readFileSync('dist/kernels.wasm', 'latin1').replaceAll(adds, subtracts), 'latin1');
    expect(wrongKernels(new WebAssembly.Module(bytes))).toEqual(
      expect.arrayContaining(['multiply', 'multiplySparse', 'lstmForward', 'lstmBackward', 'portfolioForward']),
    );
  });

  test('falls back to 128 bits, and refuses if those are wrong too', () => {
    const answers = [['multiply'], []];
    expect(chooseKernels(true, () => []).vectorBits).toBe(256);
    expect(chooseKernels(true, () => answers.shift()).vectorBits).toBe(128);
    expect(() => chooseKernels(true, () => ['multiply'])).toThrow(/gave wrong results .*multiply/);
  });
});

test('dropout keeps each unit by its own sixteen bits, and writes no further than its row', () => {
  const mask = new DropoutMask(new Arena(), 2, 8, 7, 0.25);
  mask.data.fill(9).subarray(0, 7).fill(NaN);
  mask.draw(0, new Random(5));
  const random = new Random(5);
  const halves = new Uint16Array(Int32Array.from({ length: 4 }, () => random.bits()).buffer).subarray(0, 7);
  const factors = [...halves].map((half) => (half < 16_384 ? 0 : Math.fround(4 / 3)));
  expect([...mask.data]).toEqual([...factors, ...Array(9).fill(9)]);
});
