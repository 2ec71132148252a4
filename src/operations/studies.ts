import type { studyOperations } from '../contract/studies';
import { studyReport } from '../presentation/html/study';
import { inWords } from '../presentation/messages';
import { previewStudy } from '../research/study/estimate';
import { showStudy } from '../research/study/show-study';
import { resumeStudy, startStudy } from '../research/study/start-study';
import { openEach, refuseExistingFile, writeAtomically } from '../workspace/files';
import { refuseUnknownStudy, removeStudy, studyNames, whileOwned } from '../workspace/studies';
import type { Handlers } from './handler';
import { withInputReport } from './input-report';

export const handlers: Handlers<typeof studyOperations> = {
  planStudy: (request, { workspace, threads }) => previewStudy(workspace, request, threads),
  study: async (request, context) =>
    withInputReport(context.workspace, await startStudy(context.workspace, request, context)),
  resumeStudy: async ({ name }, context) =>
    withInputReport(context.workspace, await resumeStudy(context.workspace, name, context)),
  showStudy: async ({ name }, { workspace }) => withInputReport(workspace, await showStudy(workspace, name)),

  async listStudies(_input, { workspace }) {
    const { items, unreadable } = await openEach(await studyNames(workspace), (name) => showStudy(workspace, name));
    return { studies: items.sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt)), unreadable };
  },

  async exportStudy({ name, file, force }, { workspace, frontEnd }) {
    const report = studyReport(inWords(await withInputReport(workspace, await showStudy(workspace, name)), frontEnd));
    refuseExistingFile(file, force);
    await writeAtomically(file, report);
    return { file };
  },

  async deleteStudy({ name }, { workspace }) {
    refuseUnknownStudy(workspace, name);
    await whileOwned(workspace, name, () => removeStudy(workspace, name));
    return { deleted: name };
  },
};
