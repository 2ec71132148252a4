// Every rival that a study has shown. None is a trial until one of them is taken up.
import { join } from 'node:path';
import { z } from 'zod';
import { footprint } from '../contract/footprint';
import { addToLog, readHashedLog } from './hashed-log';
import { trialsFolder } from './trials';

const shownRival = z.object({
  /** What it would be called in the log of trials. */
  key: z.string(),
  where: footprint,
  /** Its formula, or its preset as a recipe names it. */
  name: z.string(),
  /** The recipe of the study that showed it, which the user chose before seeing it. */
  beside: z.array(z.string()),
  /** The formulas that it beat on earlier bars. */
  chosenFrom: z.object({ others: z.array(z.string()), where: footprint }).optional(),
  /** A sample of its positions. */
  times: z.array(z.number()),
  positions: z.array(z.number()),
});
export type ShownRival = z.infer<typeof shownRival>;

const folderOf = (workspace: string): string => join(trialsFolder(workspace), 'rivals');

export const logRival = (workspace: string, rival: ShownRival) => addToLog(folderOf(workspace), rival);
export const shownRivals = (workspace: string) => readHashedLog(folderOf(workspace), shownRival);
