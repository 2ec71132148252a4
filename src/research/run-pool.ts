// Does runs side by side, one to a thread.
import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { UserError } from '../contract/errors';
import type { Monitor, Progress } from '../contract/events';
import { type Answer, unwrap } from '../contract/failure';
import type { Market } from '../market/bars';
import { MOST_RUNS_AT_ONCE, startThread } from '../market/runtime';
import { sharedMarket } from '../market/shared-memory';
import { answerOf } from '../presentation/answers';
import { runsThatFit } from '../training/memory';
import type { Plan } from '../training/plan';
import type { RunOptions } from '../training/trainer';
import { asUserError } from '../workspace/system-errors';
import { RunTally } from './run-tally';

/** What every run needs. It is plain data, so that threads can be sent it. */
interface SharedInput {
  market: Market;
  /** By fold, and then by candidate. */
  plans: Plan[][];
}

export interface RunKind<Input, Id, Outcome> {
  /** The bundle that calls `serveRuns` with `perform`. */
  thread: string;
  perform(input: Input, id: Id, options: RunOptions): Promise<Outcome>;
}

interface RunRequest<Id> {
  id: Id;
  threads: number;
}
type FromThread<Outcome> = { fraction: number } | { answer: Answer<Outcome> };

export interface Lane<Id, Outcome> {
  perform(request: RunRequest<Id>, onFraction: (fraction: number) => void): Promise<Outcome>;
  close(): Promise<unknown>;
}

function inThisThread<Input, Id, Outcome>(
  kind: RunKind<Input, Id, Outcome>,
  input: Input,
  signal: AbortSignal,
): Lane<Id, Outcome> {
  return {
    perform: ({ id, threads }, onFraction) =>
      kind.perform(input, id, { threads, signal, report: ({ fraction }) => onFraction(fraction ?? 0) }),
    close: async () => {},
  };
}

export function inOwnThread<Input, Id, Outcome>(
  kind: RunKind<Input, Id, Outcome>,
  input: Input,
  signal: AbortSignal,
): Lane<Id, Outcome> {
  const thread = startThread(kind.thread, input);
  const messages = on(thread, 'message', { close: ['exit'] } as object);
  signal.addEventListener('abort', () => thread.postMessage('stop'));
  return {
    async perform(request, onFraction) {
      thread.postMessage(request);
      for (let next = await messages.next(); !next.done; next = await messages.next()) {
        const [message]: FromThread<Outcome>[] = next.value;
        if ('answer' in message) return unwrap(message.answer);
        onFraction(message.fraction);
      }
      throw new UserError('study-thread-ended');
    },
    close: () => thread.terminate(),
  };
}

/** The other end of `inOwnThread`. It does one run at a time, as it is told. */
export function serveRuns<Input, Id, Outcome>(perform: RunKind<Input, Id, Outcome>['perform']): void {
  const port = parentPort as MessagePort;
  const send = (message: FromThread<Outcome>): void => port.postMessage(message);
  const report = ({ fraction }: Progress): void => send({ fraction: fraction ?? 0 });
  const stopper = new AbortController();

  port.on('message', async (request: RunRequest<Id> | 'stop') => {
    if (request === 'stop') return stopper.abort();
    const options = { threads: request.threads, report, signal: stopper.signal };
    const run = perform(workerData, request.id, options);
    send({ answer: await answerOf(() => run.catch((error) => Promise.reject(asUserError(error)))) });
  });
}

export interface PoolOptions<Id, Outcome> extends Monitor {
  threads: number;
  /** How many runs were finished before these. */
  alreadyDone: number;
  /** A promise that it returns is waited for. */
  onFinished(id: Id, outcome: Outcome): unknown;
}

export const usesTensorFlow = ({ plans }: SharedInput): boolean =>
  plans[0].some(({ settings }) => settings.backend === 'tensorflow');

/** How many of these runs this machine's memory holds at once. */
export const lanesThatFit = ({ plans, market }: SharedInput): number =>
  Math.min(MOST_RUNS_AT_ONCE, ...plans[0].map((plan) => runsThatFit(plan, market.bars.time.length)));

/** Returns once every run is done, or once those under way have heard a stop. The first failure stops the rest. */
export async function performSideBySide<Input extends SharedInput, Id, Outcome>(
  kind: RunKind<Input, Id, Outcome>,
  input: Input,
  runs: Id[],
  options: PoolOptions<Id, Outcome>,
): Promise<void> {
  const { threads } = options;
  const fit = lanesThatFit(input);
  // tfjs-node fails in a second thread.
  const count = usesTensorFlow(input) ? 1 : Math.min(threads, runs.length, fit);
  const failure = new AbortController();
  const signal = AbortSignal.any([options.signal, failure.signal]);
  const sent = count > 1 ? { ...input, market: sharedMarket(input.market) } : input;

  const [waiting, tally] = [[...runs], new RunTally<Id>(runs.length, options)];

  async function work(lane: Lane<Id, Outcome>): Promise<void> {
    try {
      for (let id = waiting.shift(); id && !signal.aborted; id = waiting.shift()) {
        // The last runs take up the threads that the others are about to leave.
        const share =
          waiting.length < count / 2
            ? Math.min(threads, Math.max(2, Math.floor(threads / count)))
            : Math.floor(threads / count);
        const outcome = await lane.perform({ id, threads: share }, tally.advance.bind(tally, id));
        await options.onFinished(id, outcome);
        tally.finish(id);
        tally.tell();
      }
    } catch (error) {
      if (!signal.aborted) failure.abort(error);
    } finally {
      await lane.close();
    }
  }

  tally.tell();
  await Promise.all(
    Array.from({ length: count }, () => work((count > 1 ? inOwnThread : inThisThread)(kind, sent, signal))),
  );
  failure.signal.throwIfAborted();
}
