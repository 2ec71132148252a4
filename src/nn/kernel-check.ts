// Known outputs of every kernel. V8's widening of vectors is experimental, and a wrong number must never pass unseen.
// Nothing here needs Node, so a browser can run it too.
import { Random } from '../market/random';

// Addresses, each with room for numbers from -1 to 1: float32 up to E, and then float64.
// TINY is scaled down, to weigh 16-bit inputs, and ZEROS serves where a kernel reads flags or offsets.
const ROOM = 4096;
const [A, B, C, D, TINY, ZEROS, E, G, H, I, J, END] = Array.from({ length: 12 }, (_, index) => ROOM * (index + 1));
/** A row of five panels. */
const ROW = 320;

/** For each export of simd/kernels, where it is described: some calls of it, and the fingerprint of what they write. */
// prettier-ignore
const CHECKS = {
  multiply: [0.02894011, [A, ROW, B, ROW, C, 64, 4, D, 64, 448, 6, 5, 7]],
  multiplySparse: [0.02182281, [A, ROW, B, 0, C, 64, 4, D, 64, 448, 3, 4, 7, ZEROS]],
  addColumnSums: [0.02212839, [A, B, ROW, 3, 2]],
  copy: [-0.08180444, [A, ROW, B, 64, 4, 3, 10], [C, ROW, B, 4, 64, 3, 10]],
  tanhForward: [-0.00133035, [A, ROW, 2, 128]],
  tanhBackward: [0.25458586, [A, B, 128]],
  scale: [0.21507327, [A, B, C, 128]],
  dropoutFactors: [0.2752542, [A, B, 23, 32_768, 2]],
  lstmForward: [0.05449449, [A, ROW, B, C, D, E, 64, 2, 64]],
  lstmBackward: [0.04147358, [A, ROW, B, C, D, E, 64, 2, 64]],
  gruGates: [0.02303865, [A, B, C, 64]],
  gruBlend: [0.07636898, [A, B, C, 64]],
  trader: [0.07157409, [8, G, 3, H, 24, H + 512, ZEROS, -1, 0.5, I + 16, I + 512, 5, J, 0], [8, G, 3, H, 24, H + 512, ZEROS, -1, 0.5, I + 16, I + 512, 5, J, J + 512]],
  portfolioForward: [-0.05604813, [A, 3, 2, TINY, -1, B + 64, C]],
  portfolioBackward: [0.03812383, [A, 3, 2, -1, B + 64, TINY, ZEROS]],
  writeRamps: [0.20477346, [A, ROW, B, 64, 3, ZEROS + ROOM - 32, 1, C]],
  add: [0.06320757, [A, B, 128]],
  sumOfSquares: [0.88219493, [A, 128]],
  rmsProp: [-0.0541622, [A, ZEROS, B, C, 128, 0.5, 0.1, 0.9, 0.01, 0.99, 0.25]],
} satisfies Record<string, [number, ...number[][]]>;

export type Kernels = Record<keyof typeof CHECKS, (...addressesAndSizes: number[]) => number>;

/** Processors with no fused multiply-add round a little differently. One wrong lane moves a fingerprint a hundred times further. */
const TOLERANCE = 2e-6;

const numbersOf = ({ buffer }: WebAssembly.Memory) => [
  new Float32Array(buffer, A, (G - A) / 4),
  new Float64Array(buffer, G, (END - G) / 8),
];

/** A weighted mean of the changes, so that a value in the wrong place shows too. */
function fingerprint(before: ArrayLike<number>[], after: ArrayLike<number>[], returned: number): number {
  let [sum, size] = [returned, 1 + Math.abs(returned)];
  after.forEach((numbers, part) => {
    for (let i = 0; i < numbers.length; i++) {
      const change = numbers[i] - before[part][i];
      if (change === 0) continue;
      sum += change * Math.sin(i);
      size += Math.abs(change);
    }
  });
  return sum / size;
}

export function fingerprints(module: WebAssembly.Module): [keyof Kernels, number][] {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  const kernels = new WebAssembly.Instance(module, { env: { memory } }).exports as Kernels;
  const [numbers, random] = [numbersOf(memory), new Random(1)];
  for (const part of numbers) for (let i = 0; i < part.length; i++) part[i] = i % 7 && 2 * random.uniform() - 1;
  for (let i = (TINY - A) / 4; i < (ZEROS - A) / 4; i++) numbers[0][i] *= 2 ** -31;
  numbers[0].fill(0, (ZEROS - A) / 4, (E - A) / 4);
  const before = numbers.map((part) => part.slice());

  return (Object.keys(CHECKS) as (keyof Kernels)[]).map((name) => {
    numbers.forEach((part, index) => part.set(before[index]));
    const [, ...calls] = CHECKS[name];
    const returned = calls.reduce((sum, call) => sum + (kernels[name](...call) ?? 0), 0);
    return [name, fingerprint(before, numbers, returned)];
  });
}

export const wrongKernels = (module: WebAssembly.Module): string[] =>
  fingerprints(module).flatMap(([name, found]) => (Math.abs(found - CHECKS[name][0]) < TOLERANCE ? [] : [name]));
