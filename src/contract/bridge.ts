import { z } from 'zod';
import type { Answer } from './failure';
import type { Job } from './jobs';
import { itemName } from './operation';
import { adjustable, type Preferences } from './preferences';

/** In the order of the rail and of the View menu. */
export const SCREEN_NAMES = ['Start', 'Data', 'Train', 'Backtest', 'Studies', 'Models', 'Forward'] as const;
export type ScreenName = (typeof SCREEN_NAMES)[number];

/** What a menu, a notification or the system asks of the window. */
export type Command =
  | { type: 'go'; screen: ScreenName }
  | { type: 'dialog'; dialog: 'settings' | 'about' | 'manual' }
  | { type: 'showJob'; id: number }
  | { type: 'showForward'; name: string }
  /** Model files are waiting in `takeOpenedFiles`. */
  | { type: 'filesOpened' };

const fileKind = z.object({ name: z.string(), extensions: z.array(z.string()) });
const jobId = z.object({ id: z.int() });

/** What the window may ask of the main process itself, beside the engine's operations. */
export const desktopCalls = {
  describeApp: z.object({}),
  changePreferences: adjustable.partial(),
  chooseWorkspace: z.object({}),
  readLicences: z.object({}),
  takeOpenedFiles: z.object({}),
  revealModel: z.object({ model: itemName }),
  trashModel: z.object({ model: itemName }),
  listJobs: z.object({}),
  stopJob: jobId.extend({ reason: z.enum(['stop', 'pause']).default('stop') }),
  dismissJob: jobId,
  pickFiles: z.object({ title: z.string(), kinds: z.array(fileKind), multiple: z.boolean().default(false) }),
  pickFolder: z.object({ title: z.string() }),
  pickDestination: z.object({ title: z.string(), kinds: z.array(fileKind), fileName: z.string() }),
};

export interface DesktopOutputs {
  describeApp: { version: string; electron: string; /** The machine's. */ threads: number };
  changePreferences: Preferences;
  /** The page is loaded afresh if the user chooses one. */
  chooseWorkspace: undefined;
  readLicences: string;
  /** The model files that the system has asked Holdout to open since the last call. */
  takeOpenedFiles: string[];
  revealModel: undefined;
  /** False if the system would not take it, and then nothing was removed. */
  trashModel: boolean;
  listJobs: Job[];
  stopJob: undefined;
  dismissJob: undefined;
  /** Empty if the dialog was dismissed. */
  pickFiles: string[];
  /** One path, or none if the dialog was dismissed. */
  pickFolder: string[];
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
  onCommand(listener: (command: Command) => void): () => void;
}
