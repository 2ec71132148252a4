// What every call of the library does at its edge: it checks the options, and words the errors and the warnings.
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { isDate } from 'node:util/types';
import { z } from 'zod';
import { checkSettings } from '../agents/registry';
import { checked } from '../contract/checked';
import type { Dataset } from '../contract/datasets';
import { Cancelled, UserError } from '../contract/errors';
import type { Monitor } from '../contract/events';
import { message, type Text } from '../contract/messages';
import { trials } from '../contract/operation';
import { dotted, givenSettings } from '../contract/settings';
import { formatTime } from '../contract/time';
import type { Judgement } from '../contract/verdict';
import { say } from '../presentation/messages';
import { withTrials } from '../simulation/resolve';
import { asUserError } from '../workspace/system-errors';
import { HoldoutError } from './error';
import { issued } from './snapshot';
import type { JobOptions, Notice } from './types';

/** An error of the engine as the caller gets it. */
export function forCaller(thrown: unknown): unknown {
  const error = thrown instanceof Error ? asUserError(thrown) : thrown;
  if (!(error instanceof UserError)) return error;
  return new HoldoutError(error.reason.code, say(error.reason, 'library'), error.reason.fields);
}

export const worded =
  <Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>) =>
  (...args: Args): Promise<Result> =>
    work(...args).catch((error) => Promise.reject(forCaller(error)));

export const noticesOf = (texts: Text[]): Notice[] =>
  texts.map((text) => ({ code: typeof text === 'string' ? 'note' : text.code, message: say(text, 'library') }));

/** A misspelt option is refused, since a result without its costs would flatter. */
export function readOptions<Shape extends z.ZodRawShape>(shape: Shape, given: unknown = {}, label = 'options') {
  const options = checked(z.object(shape), given, label);
  const option = Object.keys(given as object).find((key) => !Object.hasOwn(shape, key));
  if (option !== undefined) throw new UserError('unknown-option', { option, known: Object.keys(shape) });
  return options;
}

export const jobOptions = {
  signal: z.instanceof(AbortSignal, { error: 'it must be an AbortSignal' }).optional(),
  onProgress: z
    .custom<JobOptions['onProgress']>((given) => typeof given === 'function', 'it must be a function')
    .optional(),
};

export const judgedOptions = { ...jobOptions, settings: givenSettings, trials };

export function monitorOf({ signal, onProgress }: JobOptions): Monitor & { threads: number } {
  if (signal?.aborted) throw new Cancelled();
  return {
    // The engine adds listeners, which must not gather on a signal that serves many calls.
    signal: AbortSignal.any(signal ? [signal] : []),
    threads: availableParallelism(),
    report: ({ stage, fraction, secondsLeft, point }) =>
      onProgress?.({ stage, fraction, secondsLeft, point: point && { ...point } }),
  };
}

/** It gives way first, so that a timer or a message can abort the signal. */
export async function refuseIfStopped({ signal }: Monitor): Promise<void> {
  await setImmediate();
  if (signal.aborted) throw new Cancelled();
}

export function settingsOf({ settings, trials }: { settings: object; trials?: number }): Record<string, unknown> {
  const given = dotted(settings).filter(([, value]) => value !== undefined);
  return checkSettings(withTrials({ settings: Object.fromEntries(given), trials }));
}

/** A workspace would have counted the other strategies of a loop, and here nothing does. */
export const trialWarnings = (judgement: Judgement | null, settings: Record<string, unknown>): Text[] =>
  judgement?.verdict === 'edge' && judgement.trials === 1 && settings.trials === undefined
    ? [message('trials-not-counted')]
    : [];

export const isPath = (given: unknown): given is string | URL => typeof given === 'string' || given instanceof URL;

export function pathOf(given: unknown): string {
  const isFileUrl = given instanceof URL && given.protocol === 'file:';
  return isFileUrl ? fileURLToPath(given) : checked(z.string('it must be a path or a file: URL').min(1), given, 'file');
}

export const toMicroseconds = (time: Date | number): number => Math.round(Number(time) * 1000);

/** Microseconds are exact up to the year 2255. A number past that is in some other unit. */
export const isInstant = (time: unknown): time is Date | number =>
  (isDate(time) || typeof time === 'number') && Math.abs(Number(time)) < 9e12;

/** Seconds, a year or a row would be read as a time early in 1970, and so choose all the bars without a word. */
const isOtherUnit = (time: unknown, { first }: Dataset): boolean =>
  typeof time === 'number' && time > 0 && time < Math.min(1e10, Date.parse(first.time));

/** A time among these bars, as the text that the command line would be given. */
export const timeOption = (dataset: Dataset) =>
  z
    .custom<Date | number | string>(
      (time) => typeof time === 'string' || (isInstant(time) && !isOtherUnit(time, dataset)),
      'it must be a Date, milliseconds since 1970 or ISO 8601 text',
    )
    .transform((time) => (typeof time === 'string' ? time : formatTime(toMicroseconds(time))))
    .optional();

/** What the engine keeps behind the values that it hands out, where the caller cannot change it. */
export class Handles<Inner> {
  private readonly inner = new WeakMap<object, Inner>();

  constructor(private readonly kind: 'bars' | 'model' | 'study') {}

  issue<Handle extends object>(handle: Handle, inner: Inner): Handle {
    this.inner.set(handle, inner);
    issued.add(handle);
    return handle;
  }

  has(handle: unknown): boolean {
    return this.inner.has(handle as object);
  }

  open(handle: unknown): Inner {
    const inner = this.inner.get(handle as object);
    if (!inner) throw new UserError('not-from-library', { kind: this.kind });
    return inner;
  }
}
