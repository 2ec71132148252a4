import { UserError } from '../../src/contract/errors';
import { say } from '../../src/presentation/messages';

/** The result of the latest of a series of calls. An earlier call that answers late is ignored. */
export class Remote<Value> {
  /** Stays while a newer one loads, so that the screen does not flicker. */
  value = $state.raw<Value | null>(null);
  error = $state<string | null>(null);
  pending = $state(false);
  #latest = 0;

  /** @param onchange is called with no pause after a value has taken another's place */
  constructor(private readonly onchange?: (before: Value, after: Value) => void) {}

  async load(work: () => Promise<Value>): Promise<void> {
    const turn = ++this.#latest;
    this.pending = true;
    const outcome = await work().then(
      (value) => ({ value, error: null }),
      // One that the page itself threw has no words yet.
      (error: Error) => ({ error: error instanceof UserError ? say(error.reason, 'window') : error.message }),
    );
    if (turn !== this.#latest) return;
    const before = this.value;
    Object.assign(this, outcome, { pending: false });
    if (before && this.value && before !== this.value) this.onchange?.(before, this.value);
  }
}
