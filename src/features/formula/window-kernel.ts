// Runs a function of kernel/ over a block. The state stays the indicator's own, and is copied in and out.
import { wasmModule } from '../../market/runtime';

export type KernelName = 'sums' | 'deviations' | 'weighted' | 'extremes' | 'correlations';

type Exports = Record<KernelName, (count: number, n: number, at: number, ...options: number[]) => void> &
  Record<'CHUNK' | 'X' | 'Y' | 'VALUES' | 'STATE', WebAssembly.Global<'i32'>> & { memory: WebAssembly.Memory };

const PAGE = 2 ** 16;

function load() {
  const kernel = new WebAssembly.Instance(wasmModule('windows')).exports as unknown as Exports;
  const [chunk, valuesAt, stateAt] = [kernel.CHUNK.value, kernel.VALUES.value, kernel.STATE.value];
  const inputsAt = [kernel.X.value, kernel.Y.value];
  return { kernel, chunk, inputsAt, valuesAt, stateAt, doubles: new Float64Array(kernel.memory.buffer) };
}

let loaded: ReturnType<typeof load> | undefined;

/** It is given no empty value, and need not mind that its first windows are short. `at` is its place in a lap of n. */
export type Kernel = (inputs: Float64Array[], state: Float64Array, n: number, at: number, values: Float64Array) => void;

export const compiled =
  (name: KernelName, ...options: number[]): Kernel =>
  (inputs, state, n, at, values) => {
    const { kernel, chunk, inputsAt, valuesAt, stateAt } = (loaded ??= load());
    const lacking = 8 * (stateAt + state.length - loaded.doubles.length);
    if (lacking > 0) {
      kernel.memory.grow(Math.ceil(lacking / PAGE));
      loaded.doubles = new Float64Array(kernel.memory.buffer);
    }
    const { doubles } = loaded;
    doubles.set(state, stateAt);
    for (let start = 0; start < values.length; start += chunk) {
      const count = Math.min(chunk, values.length - start);
      inputs.forEach((input, index) => doubles.set(input.subarray(start, start + count), inputsAt[index]));
      kernel[name](count, n, (at + start) % n, ...options);
      values.set(doubles.subarray(valuesAt, valuesAt + count), start);
    }
    state.set(doubles.subarray(stateAt, stateAt + state.length));
  };
