import { UserError } from '../contract/errors';
import { collectGarbage, HAS_FEW_MEMORIES } from '../market/runtime';
import { compiledKernels } from './compiled-kernels';
import type { Kernels } from './kernel-check';

/** What another thread needs to work in the same arena. */
export interface SharedArena {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
}

const PAGE = 65_536;
const MOST_PAGES = 65_536;
export const LINE = 64;
/** The kernels' own constants lie below this; the count of cache lines handed out is kept here. */
const HEADER = 4096;

/** An arena starts in a memory of its own once the last one has grown to this. */
const FULL_BYTES = 2 ** 26;

/** Growing a memory visits each instance that it has. */
const instances = new WeakMap<WebAssembly.Memory, Kernels>();
let latest: WeakRef<WebAssembly.Memory> | undefined;

/** No thread can free another's memories, though they be garbage. So its small arenas share one, and it frees its own early. */
function memoryWithRoom(): WebAssembly.Memory {
  const last = latest?.deref();
  if (last && last.buffer.byteLength < FULL_BYTES) return last;
  if (last && HAS_FEW_MEMORIES) collectGarbage();
  const memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
  latest = new WeakRef(memory);
  return memory;
}

/** WebAssembly memory that threads share, and the kernels that work on it. Nothing is freed until all of it is. */
export class Arena {
  readonly shared: SharedArena;
  readonly kernels: Kernels;
  private readonly linesUsed: Int32Array;

  constructor(shared?: SharedArena) {
    this.shared = shared ?? { module: compiledKernels().module, memory: memoryWithRoom() };
    const { module, memory } = this.shared;
    this.kernels = instances.get(memory) ?? (new WebAssembly.Instance(module, { env: { memory } }).exports as Kernels);
    instances.set(memory, this.kernels);
    this.linesUsed = new Int32Array(memory.buffer, HEADER, 1);
  }

  /** Zeros on cache lines of their own. The view's `byteOffset` is its address for the kernels. */
  floats(length: number): Float32Array {
    const { memory } = this.shared;
    const lines = Math.ceil((4 * length) / LINE);
    const start = HEADER + LINE * (1 + Atomics.add(this.linesUsed, 0, lines));
    const pages = Math.ceil((start + LINE * (lines + 1)) / PAGE);
    if (pages > MOST_PAGES) {
      throw new UserError('out-of-working-memory');
    }
    // Another thread may have grown it since this one last looked; growing by 0 catches up.
    if (pages * PAGE > memory.buffer.byteLength) memory.grow(Math.max(0, pages - memory.grow(0)));
    return new Float32Array(memory.buffer, start, length);
  }

  doubles(length: number): Float64Array {
    const { buffer, byteOffset } = this.floats(2 * length);
    return new Float64Array(buffer, byteOffset, length);
  }
}
