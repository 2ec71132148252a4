// The entry of every utility process: it performs what main sends and reports back.
import { constants, getPriority, setPriority } from 'node:os';
import type { Progress } from '../src/contract/events';
import { answerOf } from '../src/presentation/answers';
import { isLong } from '../src/contract/jobs';
import { enableCompileCache } from '../src/operations/compile-cache';
import { perform } from '../src/operations/perform';
import { useSystemProxy } from '../src/operations/proxy';
import type { FromEngine, Task, ToEngine } from './engine-messages';

enableCompileCache();

const stoppers = new Map<number, AbortController>();
const send = (message: FromEngine): void => process.parentPort.postMessage(message);

async function run(id: number, { name, request, workspace, threads }: Task): Promise<void> {
  // A long job fills every core, so it gives way to the window and the queries. Its threads inherit this.
  if (isLong({ name })) setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  const stopper = new AbortController();
  stoppers.set(id, stopper);
  const report = (progress: Progress): void => send({ id, type: 'progress', progress });
  const answer = await answerOf(() =>
    perform(name, request, { workspace, threads, report, signal: stopper.signal, frontEnd: 'window' }),
  );
  stoppers.delete(id);
  send({ id, type: 'answer', answer });
}

const routesAwaited = new Map<number, (route: string) => void>();
let lastQuestion = 0;

// Only main's session knows the system's settings.
useSystemProxy((origin) => {
  const id = ++lastQuestion;
  send({ id, type: 'proxy', origin });
  return new Promise<string>((resolve) => routesAwaited.set(id, resolve)).finally(() => routesAwaited.delete(id));
});

process.parentPort.on('message', ({ data }: { data: ToEngine }) => {
  if (data.type === 'perform') void run(data.id, data.task);
  else if (data.type === 'proxy') routesAwaited.get(data.id)?.(data.route);
  else stoppers.get(data.id)?.abort(data.reason);
});

// Electron would only warn, and leave main waiting for an answer that never comes.
process.on('unhandledRejection', (reason) => {
  console.error(reason);
  process.exit(1);
});
