// What each instrument made in every result that has been shown, so that a basket picked by those figures is known.
import { join } from 'node:path';
import { z } from 'zod';
import { addToLog, readHashedLog } from './hashed-log';
import { trialsFolder } from './trials';

const shownMembers = z.object({
  from: z.number(),
  to: z.number(),
  /** As a fraction of capital, for a basket's members or for one instrument. Null for one that made no trade. */
  profits: z.array(z.tuple([z.string(), z.number().nullable()])),
  /** The list was not picked by the results that had been shown before it. */
  wasBlind: z.boolean().optional(),
});
export type ShownMembers = z.infer<typeof shownMembers>;

const folderOf = (workspace: string): string => join(trialsFolder(workspace), 'members');

export const logMembers = (workspace: string, shown: ShownMembers) => addToLog(folderOf(workspace), shown);
export const loggedMembers = (workspace: string) => readHashedLog(folderOf(workspace), shownMembers);
