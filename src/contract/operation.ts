import { z } from 'zod';

/** One thing the engine can do. The window's calls, main's checks and the CLI's commands all come from these. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  summary: string;
  /** A job is queued, gets a process of its own, reports progress and can be stopped. A query answers at once. */
  kind: 'job' | 'query';
  /** A long job takes a share of the thread budget, which is all of it unless it plans for less, and waits its turn. */
  long?: true;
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

/** The name of a dataset or a model, which is also its file's name on every platform. */
export const itemName = z
  .string()
  .regex(
    /^[\p{L}\p{N}_^](?:[\p{L}\p{M}\p{N} _.,+=&^()[\]-]{0,78}[\p{L}\p{M}\p{N}_)\]])?$/u,
    'a name has 1 to 80 letters, digits, spaces and _ . , + = & ^ ( ) [ ] -, and starts and ends with a letter or digit',
  );

export const force = z.boolean().default(false).describe('replace what already has this name');

export const isoTime = z.iso.datetime();
export const float64s = z.instanceof(Float64Array<ArrayBufferLike>);
export const float32s = z.instanceof(Float32Array<ArrayBufferLike>);
