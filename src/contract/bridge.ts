import { z } from 'zod';
import type { Answer } from './failure';
import type { Job } from './jobs';
import { adjustable, type Preferences } from './preferences';

const fileKind = z.object({ name: z.string(), extensions: z.array(z.string()) });
const jobId = z.object({ id: z.int() });

/** What the window may ask of the main process itself, beside the engine's operations. */
export const desktopCalls = {
  describeApp: z.object({}),
  changePreferences: adjustable.partial(),
  listJobs: z.object({}),
  stopJob: jobId,
  dismissJob: jobId,
  pickFiles: z.object({ title: z.string(), kinds: z.array(fileKind), multiple: z.boolean().default(false) }),
  pickDestination: z.object({ title: z.string(), kinds: z.array(fileKind), fileName: z.string() }),
};

export interface DesktopOutputs {
  describeApp: { version: string; workspace: string; threads: number };
  changePreferences: Preferences;
  listJobs: Job[];
  stopJob: undefined;
  dismissJob: undefined;
  /** Empty if the dialog was dismissed. */
  pickFiles: string[];
  pickDestination: string | null;
}

export type DesktopCall = keyof typeof desktopCalls;
export type DesktopRequest<Name extends DesktopCall> = z.input<(typeof desktopCalls)[Name]>;
export type DesktopInput<Name extends DesktopCall> = z.output<(typeof desktopCalls)[Name]>;

/** What the preload gives the page, as `window.holdout`. */
export interface Bridge<DroppedFile> {
  /** A desktop call or a query answers with its output; a job answers at once with its `Job`. */
  call(name: string, request: unknown): Promise<Answer<unknown>>;
  /** The paths of files that the user dropped, which calls may then name. */
  admit(files: DroppedFile[]): Promise<Answer<string[]>>;
  /** Returns the means to stop listening. */
  onJob(listener: (job: Job) => void): () => void;
}
