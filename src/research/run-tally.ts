import type { Monitor } from '../contract/events';

/** The progress of many runs together, wherever they are done. */
export class RunTally<Id> {
  readonly underWay = new Map<Id, number>();
  readonly #started = performance.now();
  #done = 0;
  #reported = 0;

  constructor(
    private readonly runs: number,
    private readonly options: Pick<Monitor, 'report'> & { alreadyDone: number },
  ) {}

  advance(id: Id, fraction: number): void {
    this.underWay.set(id, fraction);
    if (performance.now() - this.#reported > 250) this.tell();
  }

  finish(id: Id): void {
    this.underWay.delete(id);
    this.#done++;
  }

  /** @param remark follows the count */
  tell(remark = ''): void {
    const { alreadyDone, report } = this.options;
    const total = alreadyDone + this.runs;
    this.#reported = performance.now();
    const work = [...this.underWay.values()].reduce((sum, fraction) => sum + fraction, this.#done);
    const secondsLeft = work > 0.2 ? ((this.#reported - this.#started) / 1000) * (this.runs / work - 1) : undefined;
    report({
      stage: `${alreadyDone + this.#done} of ${total} runs done${remark}`,
      fraction: (alreadyDone + work) / total,
      secondsLeft,
    });
  }
}
