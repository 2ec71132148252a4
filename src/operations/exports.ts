import { dirname, extname, join } from 'node:path';
import { agentOf, checkMember, checkSettings } from '../agents/registry';
import { symbolsOf } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { EXPORT_EXTENSIONS, type ExportFormat, exportFormat, type exportOperations } from '../contract/exports';
import { type Message, message } from '../contract/messages';
import type { Model } from '../contract/models';
import { COMMON_SETTINGS } from '../contract/settings';
import { asLayersModel, asOnnx, type Exported } from '../export/formats';
import { withCrossSections } from '../features/cross-sections';
import { rawFeatures } from '../features/table';
import { longColumns } from '../market/long-format';
import { loadMarket } from '../workspace/markets';
import { refuseExistingFile, writeAtomically } from '../workspace/files';
import { encodeModel, type ModelFile } from '../workspace/model-file';
import { readModel } from '../workspace/models';
import { openStrategy } from '../simulation/strategy';
import type { Handlers } from './handler';

function formatOf(file: string): ExportFormat {
  const ending = extname(file).slice(1).toLowerCase();
  return exportFormat.options.find((format) => EXPORT_EXTENSIONS[format] === ending) ?? 'holdout';
}

/** How to write a model in a format, or why it cannot be. */
function writerOf(model: ModelFile & { info: Model }, format: ExportFormat): ((file: string) => Exported) | Message {
  if (format === 'holdout') return () => ({ content: encodeModel(model), beside: {}, description: null });
  const { info, members } = model;
  const agent = agentOf(members[0].design);
  if (members.some(({ design }) => agentOf(design) !== agent)) return message('export-mixed-ensemble');
  const { onnx, tfjs } = agent.model.exporters;
  const confidence = checkSettings(info.settings).confidence ?? COMMON_SETTINGS.confidence.default;
  const source = { info, members, settings: { longOnly: info.accounting.longOnly, confidence } };
  if (format === 'onnx' && onnx) return () => asOnnx(source, onnx);
  if (format === 'tfjs' && tfjs) return (file) => asLayersModel(source, tfjs, file);
  return message('export-unsupported', { agent: agent.label, instead: onnx ? 'onnx' : tfjs ? 'tfjs' : 'holdout' });
}

/** A refitted model takes today's count of trials with it, and its verdict by that. */
async function readForExport(workspace: string, name: string): Promise<ModelFile & { info: Model }> {
  const model = await readModel(workspace, name);
  if (!model.info.refitted) return model;
  const { forExport } = await import('../research/refit/carried-verdict');
  return { ...model, info: await forExport(workspace, model.info) };
}

export const handlers: Handlers<typeof exportOperations> = {
  async exportModel({ model: name, file, format = formatOf(file), force }, { workspace }) {
    refuseExistingFile(file, force);
    const model = await readForExport(workspace, name);
    model.members.forEach(checkMember);
    const write = writerOf(model, format);
    if (typeof write !== 'function') throw new UserError('export-refused', { model: name, format, reason: write });

    const { content, beside, description } = write(file);
    const pathOf = (sibling: string): string => join(dirname(file), sibling);
    for (const sibling of Object.keys(beside)) refuseExistingFile(pathOf(sibling), force);
    // The named file goes last, so that it never refers to one that is not there.
    for (const [sibling, bytes] of Object.entries(beside)) await writeAtomically(pathOf(sibling), bytes);
    await writeAtomically(file, content);
    return { file, format, beside: Object.keys(beside).map(pathOf), description };
  },

  async exportRefusals({ model: name }, { workspace }) {
    const model = await readModel(workspace, name);
    const refusal = (format: ExportFormat): Message | null => {
      const write = writerOf(model, format);
      return typeof write === 'function' ? null : write;
    };
    return { holdout: null, onnx: refusal('onnx'), tfjs: refusal('tfjs') };
  },

  async features(input, { workspace }) {
    const { model, dataset } = await openStrategy(workspace, input);
    const [market, names] = [await loadMarket(workspace, dataset), model.info.features];
    const { columns, ...labels } = longColumns(withCrossSections(market, names), symbolsOf(dataset), (own) =>
      rawFeatures(own, names),
    );
    return { ...labels, features: columns.map((values, index) => ({ name: names[index], values })) };
  },
};
