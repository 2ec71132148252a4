import { existsSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { backtestExportOperations } from '../contract/backtest-exports';
import { backtestOperations } from '../contract/backtests';
import { datasetOperations } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { exportOperations } from '../contract/exports';
import { inspectionOperations } from '../contract/inspection';
import { modelOperations } from '../contract/models';
import { type Input, type OperationName, operations, type Output } from '../contract/operations';
import { paperOperations } from '../contract/paper';
import { studyOperations } from '../contract/studies';
import { studyExportOperations } from '../contract/study-export';
import { trainingOperations } from '../contract/training';
import { refuseVanished } from '../workspace/files';
import type { Context, Handler, Handlers } from './handler';

export { defaultWorkspace, refuseVanished } from '../workspace/files';

const group = <Group extends object>(names: Group, load: () => Promise<{ handlers: Handlers<Group> }>) => ({
  names,
  load,
});

/** Loaded on first use, so that a command pays only for the code it runs. */
const GROUPS = [
  group(datasetOperations, () => import('./datasets')),
  group(trainingOperations, () => import('./training')),
  group(backtestOperations, () => import('./backtests')),
  group(inspectionOperations, () => import('./inspection')),
  group(backtestExportOperations, () => import('./inspection/exports')),
  group(modelOperations, () => import('./models')),
  group(exportOperations, () => import('./exports')),
  group(paperOperations, () => import('./paper')),
  group(studyOperations, () => import('./study/handlers')),
  group(studyExportOperations, () => import('./report/study')),
];

export function checkInput<Name extends OperationName>(name: Name, request: unknown): Input<Name> {
  const parsed = operations[name].input.safeParse(request, { reportInput: true });
  if (parsed.success) return parsed.data as Input<Name>;
  const { path, message, input } = parsed.error.issues[0];
  const field = path.join('.');
  throw new UserError(
    input === undefined
      ? `No ${field} was given.`
      : `${JSON.stringify(input)} will not do as the ${field}: ${message}.`,
  );
}

const NO_ROOM = 'the disk is full. Free some space and try again';
const REASONS: Partial<Record<string, string>> = {
  ENOSPC: NO_ROOM,
  EDQUOT: NO_ROOM,
  EROFS: 'the disk is read-only',
};

/** A missing file or a full disk is the user's to mend, and not a fault of ours. */
export function inPlainWords(error: NodeJS.ErrnoException): Error {
  const reason = REASONS[error.code ?? ''] ?? getSystemErrorMap().get(error.errno ?? 0)?.[1];
  const verb = error.syscall === 'mkdir' ? 'write' : error.syscall === 'unlink' ? 'delete' : error.syscall;
  return reason ? new UserError(`Cannot ${verb} ${error.path ?? 'a file'}: ${reason}.`) : error;
}

/** The engine's front door: the CLI and the app's utility processes run everything through it. */
export async function perform<Name extends OperationName>(
  name: Name,
  request: unknown,
  context: Context,
): Promise<Output<Name>> {
  const input = checkInput(name, request);
  const [{ load }] = GROUPS.filter(({ names }) => name in names);
  const { handlers } = await load();
  const { workspace } = context;
  refuseVanished(workspace);
  try {
    return await (handlers as Record<Name, Handler<Name>>)[name](input, context);
  } catch (error) {
    refuseVanished(workspace);
    // Otherwise an unplugged drive would show only as datasets and models that are not there.
    if (error instanceof UserError && /^There is no /.test(error.message) && !existsSync(workspace)) {
      throw new UserError(`${error.message} The workspace ${workspace} does not exist.`);
    }
    // A message may quote a file, and a file can hold anything.
    if (error instanceof UserError)
      error.message = error.message.replace(/\s*\n\s*/g, ' ').replace(/(\S{300})\S+/g, '$1…');
    throw inPlainWords(error as Error);
  }
}
