import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { CommanderError } from 'commander';
import { UserError } from '../contract/errors';
import { answerOf } from '../presentation/answers';
import type { OperationName } from '../contract/operations';
import { asUserError, chosenWorkspace, defaultWorkspace } from '../operations/front-end';
import { perform } from '../operations/perform';
import { buildProgram, fromCaller, type Shared, withoutPasswords } from './commands';
import { print } from './print';
import { ProgressBar } from './progress';

/** The first interrupt asks the job to stop and keep what it has. */
function stopOnInterrupt(): AbortSignal {
  const stopper = new AbortController();
  let first = Infinity;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGBREAK']) {
    process.on(signal, () => {
      // One Ctrl+C arrives from the terminal, and again from each launcher in between.
      if (performance.now() - first > 1000) process.exit(130);
      first = Math.min(first, performance.now());
      stopper.abort();
    });
  }
  return stopper.signal;
}

function workspaceOfWindow(): string {
  const workspace = chosenWorkspace();
  // Turning to another would have a script read, or overwrite, the wrong models unnoticed.
  if (workspace && !existsSync(workspace)) throw new UserError('chosen-workspace-missing', { workspace });
  return workspace ?? defaultWorkspace();
}

async function run(name: OperationName, request: unknown, { workspace, json }: Shared): Promise<void> {
  const bar = new ProgressBar();
  const output = await perform(name, request, {
    workspace: workspace === undefined ? workspaceOfWindow() : fromCaller(workspace),
    threads: availableParallelism(),
    signal: stopOnInterrupt(),
    report(progress) {
      // A worker runs for days, and what it reports is its log.
      if (name === 'work') return console.error(`${new Date().toISOString()} ${progress.stage}`);
      // With --json, `forward step` gives its events in its one value.
      if (progress.event && (name === 'runForward' || !json)) console.log(JSON.stringify(progress.event));
      else if (!progress.event && name !== 'runForward') bar.show(progress);
    },
  }).finally(() => bar.close());
  await print(name, output, json === true);
}

// A reader such as `head` may close the pipe early, and that is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit(0);
});

/** Read from the arguments themselves, since a failure may be one to parse them. */
function failAsJson(code: string, message: string): void {
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: { code, message } }, null, 2));
}

const oneLine = (text: string): string => text.replace(/\s*\n\s*/g, ' ');

const parseAndRun = () =>
  buildProgram(run)
    .parseAsync(process.argv, { from: 'node' })
    .catch((error) => {
      // Commander has printed its help or its complaint already.
      if (!(error instanceof CommanderError)) throw asUserError(error);
      process.exitCode = error.exitCode;
      const message = error.code === 'commander.help' ? 'No command was given.' : error.message.replace(/^error: /, '');
      if (error.exitCode !== 0) failAsJson('usage', oneLine(withoutPasswords(message)));
    });

// Work that stalls empties the event loop, and that must not look like success.
const stalled = (): void => void (process.exitCode ??= 13);
process.once('beforeExit', stalled);

void answerOf(parseAndRun, 'cli').then((answer) => {
  process.off('beforeExit', stalled);
  if (answer.ok) return;
  const { reason, message } = answer.failure;
  console.error(`holdout: ${message}`);
  failAsJson(reason.code, message);
  process.exitCode = 1;
});
