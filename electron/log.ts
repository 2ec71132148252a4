import { join } from 'node:path';
import { format } from 'node:util';
import { app } from 'electron';
import { createStream } from 'rotating-file-stream';

const NAME = 'holdout.log';
const folder = (): string => join(app.getPath('userData'), 'logs');

export const logFile = (): string => join(folder(), NAME);

/** From now on, whatever main gives to `console.error` is also logged; the other processes' errors come that way too. */
export function startLog(): void {
  const toTerminal = console.error;
  const stream = createStream(NAME, { path: folder(), size: '1M', rotate: 3 }).on('error', toTerminal);
  const write = (text: string): boolean => stream.write(`${new Date().toISOString()} ${text}\n`);
  console.error = (...parts: unknown[]): void => {
    toTerminal(...parts);
    write(format(...parts));
  };
  process.on('uncaughtExceptionMonitor', (error) => console.error(error));
  process.on('unhandledRejection', (reason) => console.error(reason));
  write(
    `Holdout ${app.getVersion()} started on Electron ${process.versions.electron}, ${process.platform} ${process.arch}.`,
  );
}
