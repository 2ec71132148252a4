import { z } from 'zod';
import { text } from './messages/text';
import { itemName, operation } from './operation';

export const inputSetOperations = {
  listInputSets: operation({
    summary: 'List the ready-made sets of inputs that a dataset can give',
    kind: 'query',
    repeatable: true,
    command: 'sets <dataset>',
    input: z.object({ dataset: itemName }),
    output: z.array(
      z.object({
        /** As `--feature` and the setting `features` take it. */
        name: z.string(),
        label: z.string(),
        help: z.string(),
        members: z.array(z.string()),
        /** Its members are formulas, which a user may want to change. */
        isFormulas: z.boolean(),
        /** Why these bars cannot give it. */
        refusal: text.nullable(),
      }),
    ),
  }),
};
