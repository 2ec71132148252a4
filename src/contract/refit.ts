import { z } from 'zod';
import { openedModel } from './models';
import { force, itemName, operation } from './operation';
import { sourceKind } from './refitted';

export const refitOperations = {
  refit: operation({
    summary: 'Train the recipe of a study or a model again on all bars to date, as the model to follow',
    kind: 'job',
    long: true,
    command: 'refit <source>',
    input: z.object({
      source: itemName,
      kind: sourceKind.optional().describe('study or model, where one of each has that name'),
      dataset: itemName.optional().describe('the bars to learn from (default: its own dataset, as it is today)'),
      until: z.string().optional().describe('the time of the last bar to learn from (default: the last)'),
      name: itemName.optional().describe('what to call the new model'),
      force,
    }),
    output: openedModel,
  }),
};
