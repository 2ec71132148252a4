import { readQueueAddress } from '../contract/entries/queue-address';
import type { Message } from '../contract/messages';
import type { Result } from '../contract/operations';
import type { studyOperations } from '../contract/studies';
import { studyReport } from '../presentation/html/study';
import { inWords } from '../presentation/messages';
import { handOverToRefits } from '../research/refit/carried-verdict';
import { withNextSteps } from '../research/scan/next-steps';
import { previewStudy } from '../research/study/estimate';
import type { StudyOptions } from '../research/study/run-study';
import { showStudy, studyRow } from '../research/study/show-study';
import { resumeStudy, startStudy } from '../research/study/start-study';
import { openEach, refuseExistingFile, writeAtomically } from '../workspace/files';
import { inSnapshot } from '../workspace/snapshot';
import { refuseUnknownStudy, removeStudy, studyNames, whileOwned } from '../workspace/studies';
import type { Context, Handlers } from './handler';
import { withInputReport } from './input-report';

/** With what takes too long to work out for a list. */
const inFull = async (study: Result<'showStudy'>, context: Context) =>
  withNextSteps(context.workspace, await withInputReport(context.workspace, study), context);

/** Takes a study to its end: on threads, or on the workers of the queue that the request names. */
async function carryOut<Request extends { queue?: string; force?: boolean }>(
  begin: (workspace: string, request: Request, options: StudyOptions) => Promise<Result<'showStudy'>>,
  request: Request,
  context: Context,
) {
  const [{ queue, force }, warnings] = [request, [] as Message[]];
  let executor: StudyOptions['executor'];
  if (queue) {
    readQueueAddress(queue);
    const { onQueue, requireWorkers } = await import('./executors/coordinator');
    // A wrong address or password must not cost the study that would be replaced.
    if (force) await requireWorkers(queue, context);
    executor = onQueue(queue, (one) => warnings.push(one));
  }
  const study = await begin(context.workspace, request, { ...context, executor });
  if (study.finished) context.report({ stage: 'Measuring which inputs mattered', fraction: null });
  return inFull({ ...study, warnings: [...study.warnings, ...warnings] }, context);
}

async function listed<Item extends { createdAt: string }>(
  workspace: string,
  show: (workspace: string, name: string) => Promise<Item>,
) {
  const names = await studyNames(workspace);
  const { items, unreadable } = await inSnapshot(() => openEach(names, (name) => show(workspace, name)));
  return { studies: items.sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt)), unreadable };
}

export const handlers: Handlers<typeof studyOperations> = {
  planStudy: (request, { workspace, threads }) => previewStudy(workspace, request, threads),
  study: (request, context) => carryOut(startStudy, request, context),
  resumeStudy: (request, context) => carryOut(resumeStudy, request, context),
  showStudy: async ({ name }, context) => inFull(await showStudy(context.workspace, name), context),
  peekStudy: ({ name }, { workspace }) => showStudy(workspace, name),

  listStudies: (_input, { workspace }) => listed(workspace, showStudy),
  listStudyRows: (_input, { workspace }) => listed(workspace, studyRow),

  async exportStudy({ name, file, force }, context) {
    const report = studyReport(
      inWords(await inFull(await showStudy(context.workspace, name), context), context.frontEnd),
    );
    refuseExistingFile(file, force);
    await writeAtomically(file, report);
    return { file };
  },

  async deleteStudy({ name }, { workspace }) {
    refuseUnknownStudy(workspace, name);
    await whileOwned(workspace, name, async () => {
      await handOverToRefits(workspace, name);
      await removeStudy(workspace, name);
    });
    return { deleted: name };
  },
};
