const STEP = 0x9e3779b9 | 0;

function scramble(state: number): number {
  let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return bits ^ (bits >>> 15);
}

/** SplitMix32: small, fast, and the same on every machine. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed | 0;
  }

  /** A stream of its own for each combination of keys, so that no state need be carried or shared. */
  static of(...keys: number[]): Random {
    return new Random(keys.reduce((state, key) => scramble((state + key + STEP) | 0), 0));
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    this.state = (this.state + STEP) | 0;
    return scramble(this.state);
  }

  /** The next `bits()`, for each place. One at a time they cost several times more. */
  fill(into: Int32Array): void {
    let state = this.state | 0;
    for (let i = 0; i < into.length; i++) into[i] = scramble((state = (state + STEP) | 0));
    this.state = state;
  }

  /** Strictly between 0 and 1. */
  uniform(): number {
    return ((this.bits() >>> 0) + 0.5) / 2 ** 32;
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }
}
