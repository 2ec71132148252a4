/** The result of the latest of a series of calls. An earlier call that answers late is ignored. */
export class Remote<Value> {
  /** Stays while a newer one loads, so that the screen does not flicker. */
  value = $state.raw<Value | null>(null);
  error = $state<string | null>(null);
  pending = $state(false);
  #latest = 0;

  async load(work: () => Promise<Value>): Promise<void> {
    const turn = ++this.#latest;
    this.pending = true;
    const outcome = await work().then(
      (value) => ({ value, error: null }),
      (error: Error) => ({ error: error.message }),
    );
    if (turn === this.#latest) Object.assign(this, outcome, { pending: false });
  }
}
