import { z } from 'zod';
import { MAX_MEMBERS } from './baskets';
import { datasetInUse } from './datasets';
import { text } from './messages/text';
import { force, itemName, operation } from './operation';
import { sourceAddress, sourceName } from './sources';

/** Counted over all the members of a basket. */
const changes = z.object({ added: z.number(), revised: z.number(), fundingRates: z.number() });
export type Changes = z.infer<typeof changes>;

/** With what was trained on the dataset that --force replaced. */
const downloaded = datasetInUse.extend({ changes, isNew: z.boolean(), warnings: z.array(text) });

export const downloadOperations = {
  download: operation({
    summary: `Download bars from ${sourceName.options.join(', ')}; run again, it adds what is new`,
    kind: 'job',
    command: 'download <source> <symbols...>',
    input: z.object({
      source: sourceName,
      symbols: z.array(z.string().trim().min(1).max(64)).min(1).max(MAX_MEMBERS),
      name: itemName.describe('what to call the dataset; several symbols make a basket'),
      interval: z.string().describe('the length of a bar, such as 1m, 1h or 1d'),
      from: z.string().optional().describe('the first date or time, in UTC (default: all that the source has)'),
      basket: z.boolean().optional().describe('make a basket even of one symbol'),
      address: sourceAddress.optional().describe('ask this mirror, regional host or test server instead'),
      force: force.describe('download it all again, in place of what has this name'),
    }),
    output: downloaded,
  }),

  updateDownload: operation({
    summary: 'Add the bars that are new to a dataset that was downloaded',
    kind: 'job',
    command: 'datasets update <name>',
    input: z.object({ name: itemName }),
    output: downloaded,
  }),
};
