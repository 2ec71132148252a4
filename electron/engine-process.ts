import { join } from 'node:path';
import { session, type UtilityProcess, utilityProcess } from 'electron';
import { Cancelled } from '../src/contract/errors';
import type { Monitor } from '../src/contract/events';
import type { Answer } from '../src/contract/failure';
import { message } from '../src/contract/messages';
import { operations } from '../src/contract/operations';
import { failed } from '../src/presentation/answers';
import type { FromEngine, Task, ToEngine } from './engine-messages';

/** A stopped task may go on saving for as long as it reports; silent for this long, it is killed. */
const STOP_DEADLINE_MS = 30_000;

interface Pending {
  settle(answer: Answer<unknown>): void;
  report: Monitor['report'];
}

/** Owns one utility process. Every task given to it gets an answer, even if the process dies. */
export class EngineProcess {
  alive = true;
  readonly #child: UtilityProcess;
  readonly #spawned: Promise<void>;
  readonly #exited: Promise<void>;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #isEnding = false;

  constructor(serviceName: string) {
    this.#child = utilityProcess.fork(join(import.meta.dirname, 'utility.js'), [], {
      serviceName,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.#child.stderr?.on('data', (text) => console.error(`${serviceName}: ${String(text).trimEnd()}`));
    this.#child.on('message', (message: FromEngine) => {
      if (message.type === 'proxy') return void this.#resolveProxy(message);
      const pending = this.#pending.get(message.id);
      if (message.type === 'progress') pending?.report(message.progress);
      else pending?.settle(message.answer);
    });
    this.#spawned = new Promise((resolve) => this.#child.once('spawn', resolve));
    this.#exited = new Promise<number>((resolve) => this.#child.once('exit', resolve)).then((code) => {
      this.alive = false;
      if (!this.#isEnding) console.error(`${serviceName} ended by itself, with exit code ${code}.`);
      for (const { settle } of this.#pending.values())
        settle(failed('fault', message('process-ended', { exitCode: code })));
    });
  }

  perform(task: Task, monitor?: Monitor): Promise<Answer<unknown>> {
    const id = ++this.#lastId;
    const { promise, resolve } = Promise.withResolvers<Answer<unknown>>();
    let deadline: NodeJS.Timeout | undefined;

    const settle = (answer: Answer<unknown>): void => {
      clearTimeout(deadline);
      monitor?.signal.removeEventListener('abort', stop);
      this.#pending.delete(id);
      resolve(answer);
    };
    const stop = (): void => {
      if (operations[task.name].expendable) {
        settle(failed('cancelled', new Cancelled().reason));
        return void this.end();
      }
      this.#send({ id, type: 'stop', reason: monitor?.signal.reason });
      deadline = setTimeout(() => {
        settle(failed('fault', message('job-would-not-stop', { seconds: STOP_DEADLINE_MS / 1000 })));
        void this.end();
      }, STOP_DEADLINE_MS);
    };
    const report: Monitor['report'] = (progress) => {
      deadline?.refresh();
      monitor?.report(progress);
    };

    this.#pending.set(id, { settle, report });
    monitor?.signal.addEventListener('abort', stop);
    this.#send({ id, type: 'perform', task });
    return promise;
  }

  async end(): Promise<void> {
    this.#isEnding = true;
    await Promise.race([this.#spawned, this.#exited]);
    // Libraries hook SIGTERM to tidy up, and a hook never runs while the process is stuck in a loop.
    if (this.alive && this.#child.pid) process.kill(this.#child.pid, 'SIGKILL');
    await this.#exited;
  }

  /** A failure is not taken for a direct route. */
  async #resolveProxy({ id, origin }: { id: number; origin: string }): Promise<void> {
    const route = await session.defaultSession.resolveProxy(origin).catch(() => '');
    if (this.alive) this.#send({ id, type: 'proxy', route });
  }

  #send(message: ToEngine): void {
    this.#child.postMessage(message);
  }
}
