// The quick way through the regular lines of a text table, by the kernel in kernel/.
import { wasmModule } from '../../../market/runtime';
import { MAX_PIECE_BYTES, NEWLINE } from '../lines';
import type { Column, ColumnKind } from '../table';

const KINDS: (ColumnKind | undefined)[] = [undefined, 'text', 'time', 'whole', 'point', 'comma'];

interface Kernel extends Record<'valuesOf' | 'codesOf' | 'listedOf' | 'listedCountOf', (index: number) => number> {
  memory: WebAssembly.Memory;
  stoppedAt: WebAssembly.Global<'i32'>;
  begin(width: number, separator: number, mostBytes: number): number;
  setKind(index: number, kind: number): void;
  scan(from: number, to: number): number;
}

/** Each instance reserves gigabytes of addresses, so a folder's files share one. */
const idle: Kernel[] = [];

const newKernel = (): Kernel => new WebAssembly.Instance(wasmModule('scanner')).exports as unknown as Kernel;

export class Scanner {
  private readonly kernel = idle.pop() ?? newKernel();
  private readonly memory: Buffer;
  private readonly textAt: number;
  private length = 0;

  constructor(
    private readonly kinds: (ColumnKind | undefined)[],
    separator: string,
  ) {
    this.textAt = this.kernel.begin(kinds.length, separator.charCodeAt(0), MAX_PIECE_BYTES + 1);
    for (const [index, kind] of kinds.entries()) this.kernel.setKind(index, KINDS.indexOf(kind));
    this.memory = Buffer.from(this.kernel.memory.buffer);
  }

  load(piece: Buffer): void {
    this.length = piece.copy(this.memory, this.textAt);
    this.memory[this.textAt + this.length] = NEWLINE;
  }

  /** Reads the regular lines from an offset in the piece. Their columns last until the next call. */
  scan(from: number): { count: number; to: number; column(index: number): Column } {
    const { kernel, memory, textAt } = this;
    const count = kernel.scan(textAt + from, textAt + this.length);
    const column = (index: number): Column => {
      const kind = this.kinds[index];
      const values = new Float64Array(memory.buffer, kernel.valuesOf(index), count);
      if (kind !== 'text' && kind !== 'time') return values;
      const codes = new Int32Array(memory.buffer, kernel.codesOf(index), count);
      const cells = this.listed(index);
      if (kind === 'time') return { cells, codes, later: values };
      const texts = new Array<string>(count);
      for (let row = 0; row < count; row++) texts[row] = cells[codes[row]];
      return texts;
    };
    return { count, to: Math.min(this.length, kernel.stoppedAt.value - textAt), column };
  }

  /** Every text that a column held in the last scan, but for other times of day. */
  listed(index: number): string[] {
    const { kernel, memory } = this;
    const bounds = new Uint32Array(memory.buffer, kernel.listedOf(index), 2 * kernel.listedCountOf(index));
    const cells: string[] = [];
    for (let at = 0; at < bounds.length; at += 2)
      cells.push(memory.toString('utf8', bounds[at], bounds[at + 1]).trim());
    return cells;
  }

  release(): void {
    idle.push(this.kernel);
  }
}
