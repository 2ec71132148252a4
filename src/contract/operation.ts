import { z } from 'zod';

/** One thing the engine can do. The window's calls, main's checks and the CLI's commands all come from these. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  summary: string;
  /** A job is queued, gets a process of its own, reports progress and can be stopped. A query answers at once. */
  kind: 'job' | 'query';
  /** A long job takes a share of the thread budget, which is all of it unless it plans for less, and waits its turn. */
  long?: true;
  /** A query that may be asked again if its process dies, since a second answer changes nothing that the first did not. */
  repeatable?: true;
  /** A job that has nothing to save, so a stop ends its process at once. */
  expendable?: true;
  input: Input;
  output: Output;
  /** The CLI's words, then its positional arguments by input field: `backtest <dataset>`. Other fields become flags. */
  command?: string;
}

export function operation<Input extends z.ZodObject, Output extends z.ZodType>(
  definition: Operation<Input, Output>,
): Operation<Input, Output> {
  return definition;
}

/** A path that is read: the CLI resolves it from the caller's folder, and the window may pass only picked ones. */
export const filePath = z.string().min(1).meta({ isPath: true });
/** A path that is written. The window may pass only one that was chosen in a save dialog. */
export const destinationPath = z.string().min(1).meta({ isPath: true, isWritten: true });

const NAME_RULE =
  'a name has 1 to 80 letters, digits, spaces and _ . , + = & ^ ( ) [ ] -, and starts and ends with a letter or digit';

/** The name of a stored item, which is also its file's name. It admits all that any release has stored. */
export const itemName = z
  .string()
  .regex(/^[\p{L}\p{N}_^](?:[\p{L}\p{M}\p{N} _.,+=&^()[\]-]{0,78}[\p{L}\p{M}\p{N}_)\]])?$/u, NAME_RULE);

/** A file's name has at most 255 bytes, and the longest ending that is put on one has 11. */
const MOST_NAME_BYTES = 240;
const fitsFileName = (name: string): boolean => new TextEncoder().encode(name).length <= MOST_NAME_BYTES;
/** Windows takes these for devices, whatever follows a dot. */
export const DEVICE_NAME = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))/i;

/** A name that is being given, which must do as a file's name on Linux, macOS and Windows alike. */
export const newName = z
  .string()
  .normalize('NFC')
  .refine((name) => itemName.safeParse(name).success, NAME_RULE)
  .refine((name) => !DEVICE_NAME.test(name), 'Windows keeps that name for a device, so add to it, as in "CON-1"')
  .refine(fitsFileName, `a name has at most ${MOST_NAME_BYTES} bytes, and some letters take four`);

export const force = z.boolean().default(false).describe('replace what already has this name');

export const isoTime = z.iso.datetime();
export const float64s = z.instanceof(Float64Array<ArrayBufferLike>);
export const float32s = z.instanceof(Float32Array<ArrayBufferLike>);

/** Of a basket's table, whose times repeat: the member on each line. */
export const symbolColumn = z.array(z.string()).optional();

/** A flag for the setting of that name. */
export const trials = z.int().min(0).optional().describe('how many trials you made outside this workspace');
