import type { Result } from '../contract/operations';
import type { studyOperations } from '../contract/studies';
import { studyReport } from '../presentation/html/study';
import { inWords } from '../presentation/messages';
import { handOverToRefits } from '../research/refit/carried-verdict';
import { withNextSteps } from '../research/scan/next-steps';
import { previewStudy } from '../research/study/estimate';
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

function concluded(study: Result<'showStudy'>, context: Context) {
  if (study.finished) context.report({ stage: 'Measuring which inputs mattered', fraction: null });
  return inFull(study, context);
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
  study: async (request, context) => concluded(await startStudy(context.workspace, request, context), context),
  resumeStudy: async (request, context) => concluded(await resumeStudy(context.workspace, request, context), context),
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
