import type { Random } from '../market/random';
import type { Arena } from './arena';
import type { Kernels } from './kernel-check';

/** Dropout's factors, a row for each step of each agent: 0 for a dropped unit, and 1 / (1 - rate) for the others. */
export class DropoutMask {
  readonly data: Float32Array;
  private readonly kernels: Kernels;
  private readonly bits: Int32Array;
  private readonly address: number;
  private readonly bitsAddress: number;

  constructor(
    arena: Arena,
    rows: number,
    readonly stride: number,
    private readonly width: number,
    private readonly rate: number,
  ) {
    this.kernels = arena.kernels;
    this.data = arena.floats(rows * stride);
    const { buffer, byteOffset, length } = arena.floats(Math.ceil(width / 2));
    this.bits = new Int32Array(buffer, byteOffset, length);
    [this.address, this.bitsAddress] = [this.data.byteOffset, byteOffset];
  }

  at(row: number): number {
    return this.address + 4 * row * this.stride;
  }

  /** Sixteen random bits decide each unit. */
  draw(row: number, random: Random): void {
    const { rate } = this;
    random.fill(this.bits);
    this.kernels.dropoutFactors(this.at(row), this.bitsAddress, this.width, Math.round(rate * 65_536), 1 / (1 - rate));
  }
}
