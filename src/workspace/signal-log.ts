// A sample of each model's signals, so that they are known again when they come back as a file of positions.
import { join } from 'node:path';
import { z } from 'zod';
import { isoTime } from '../contract/operation';
import { range } from '../contract/results';
import { caveat } from '../contract/verdict';
import { addToLog, readHashedLog } from './hashed-log';
import { trialsFolder } from './trials';

const sample = z.object({
  /** The model's keys in the log of trials. */
  keys: z.array(z.string()),
  /** The span that it trained or was chosen on. A study's record and a rule have none. */
  seen: z.object({ from: isoTime, to: isoTime }).optional(),
  /** What keeps its result from standing for an edge. */
  lastFold: range.nullish(),
  caveats: z.array(caveat).optional(),
  times: z.array(z.number()),
  positions: z.array(z.number()),
  /** The sizing that the keys are of, unless it was plain. */
  sizing: z.string().optional(),
  /** Under a volatility target: the weights at those times, and the sizing under which they trade as the model did. */
  weights: z.object({ positions: z.array(z.number()), sizing: z.string().optional() }).optional(),
});
export type SignalSample = z.infer<typeof sample>;

const folderOf = (workspace: string): string => join(trialsFolder(workspace), 'signals');

export const logSignals = (workspace: string, signals: SignalSample) => addToLog(folderOf(workspace), signals);
export const loggedSignals = (workspace: string) => readHashedLog(folderOf(workspace), sample);
