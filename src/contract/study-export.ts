import { z } from 'zod';
import { destinationPath, force, itemName, operation } from './operation';

export const studyExportOperations = {
  exportStudy: operation({
    summary: "Write a study's report as one HTML file that needs nothing else",
    kind: 'query',
    command: 'studies export <name> <file>',
    input: z.object({ name: itemName, file: destinationPath, force }),
    output: z.object({ file: z.string() }),
  }),
};
