import { existsSync } from 'node:fs';
import { backtestExportOperations } from '../contract/backtest-exports';
import { backtestOperations } from '../contract/backtests';
import { checked } from '../contract/checked';
import { datasetOperations } from '../contract/datasets';
import { downloadOperations } from '../contract/download';
import { hasCode, UserError } from '../contract/errors';
import type { Progress } from '../contract/events';
import { exportOperations } from '../contract/exports';
import { formulaOperations } from '../contract/formulas';
import { forwardOperations } from '../contract/forward';
import { inputSetOperations } from '../contract/input-sets';
import { inspectionOperations } from '../contract/inspection';
import type { FrontEnd, Worded } from '../contract/messages';
import { modelOperations } from '../contract/models';
import { type Input, type OperationName, operations, type Output } from '../contract/operations';
import { paperOperations } from '../contract/paper';
import { powerOperations } from '../contract/power';
import { refitOperations } from '../contract/refit';
import { scanOperations } from '../contract/scan';
import { studyOperations } from '../contract/studies';
import { trainingOperations } from '../contract/training';
import { workerOperations } from '../contract/workers';
import { inWords, say } from '../presentation/messages';
import { refuseVanished } from '../workspace/files';
import { asUserError } from '../workspace/system-errors';
import type { Context, Handler, Handlers } from './handler';

const group = <Group extends object>(names: Group, load: () => Promise<{ handlers: Handlers<Group> }>) => ({
  names,
  load,
});

/** Loaded on first use, so that a command pays only for the code it runs. */
const GROUPS = [
  group(datasetOperations, () => import('./datasets')),
  group(downloadOperations, () => import('./download')),
  group(formulaOperations, () => import('./formulas')),
  group(trainingOperations, () => import('./training/handlers')),
  group(backtestOperations, () => import('./backtests/handlers')),
  group(inspectionOperations, () => import('./backtests/inspection')),
  group(backtestExportOperations, () => import('./backtests/exports')),
  group(inputSetOperations, () => import('./input-sets')),
  group(modelOperations, () => import('./models')),
  group(exportOperations, () => import('./exports')),
  group(paperOperations, () => import('./paper')),
  group(studyOperations, () => import('./studies')),
  group(refitOperations, () => import('./refit')),
  group({ ...scanOperations, ...powerOperations }, () => import('./scans')),
  group(forwardOperations, () => import('./forward/handlers')),
  group(workerOperations, () => import('./workers')),
];

export const checkInput = <Name extends OperationName>(name: Name, request: unknown) =>
  checked(operations[name].input, request) as Input<Name>;

async function handle<Name extends OperationName>(name: Name, request: unknown, context: Context) {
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
    if (hasCode(error, 'not-found') && !existsSync(workspace)) {
      throw new UserError('no-workspace', { cause: error.reason, workspace });
    }
    throw asUserError(error as Error);
  }
}

export interface Caller extends Omit<Context, 'frontEnd' | 'report'> {
  /** The command line's words are used unless it says otherwise. */
  frontEnd?: FrontEnd;
  report(progress: Worded<Progress>): void;
}

/** The engine's front door: the CLI and the app's utility processes run everything through it. All leaves it in words. */
export async function perform<Name extends OperationName>(
  name: Name,
  request: unknown,
  caller: Caller,
): Promise<Output<Name>> {
  const { frontEnd = 'cli' } = caller;
  const report = (progress: Progress): void => caller.report(inWords(progress, frontEnd));
  try {
    return inWords(await handle(name, request, { ...caller, frontEnd, report }), frontEnd);
  } catch (error) {
    if (error instanceof UserError) error.message = say(error.reason, frontEnd);
    throw error;
  }
}
