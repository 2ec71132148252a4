import { z } from 'zod';
import { text } from './messages/text';
import { destinationPath, float64s, force, itemName, operation, symbolColumn } from './operation';

/** What a model can be written as. A file's ending picks its format, unless one is named. */
export const EXPORT_EXTENSIONS = { holdout: 'holdout', onnx: 'onnx', tfjs: 'json' } as const;

export type ExportFormat = keyof typeof EXPORT_EXTENSIONS;
const formats = Object.keys(EXPORT_EXTENSIONS) as [ExportFormat, ...ExportFormat[]];
export const exportFormat = z.enum(formats);

export const exportOperations = {
  exportModel: operation({
    summary: 'Write a model out as .holdout, as ONNX (.onnx) or as a TensorFlow.js layers model (.json)',
    kind: 'query',
    command: 'models export <model> <file>',
    input: z.object({
      model: itemName,
      file: destinationPath,
      format: exportFormat.optional().describe(`${formats.join(', ')} (default: by the file's ending, else holdout)`),
      force,
    }),
    output: z.object({
      file: z.string(),
      format: exportFormat,
      /** Files written beside it, which must travel with it. */
      beside: z.array(z.string()),
      /** How to feed it, as text for a person. The file holds the same. Null for a .holdout file. */
      description: z.string().nullable(),
    }),
  }),

  exportRefusals: operation({
    summary: 'Say, for each format, why a model cannot be written in it, or null if it can',
    kind: 'query',
    repeatable: true,
    input: z.object({ model: itemName }),
    output: z.record(exportFormat, text.nullable()),
  }),

  features: operation({
    summary: "Print a model's inputs at each bar, before scaling, as CSV",
    kind: 'job',
    command: 'features <model> <dataset>',
    input: z.object({ model: itemName, dataset: itemName }),
    output: z.object({
      time: float64s,
      symbol: symbolColumn,
      features: z.array(z.object({ name: z.string(), values: float64s })),
    }),
  }),
};
