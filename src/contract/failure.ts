import { Cancelled, UserError } from './errors';

/** An error as plain data, since neither IPC nor the context bridge keeps an error's class or fields. */
export interface Failure {
  /** `fault` is our bug or a crash; the user can mend the others. */
  kind: 'refused' | 'cancelled' | 'fault';
  message: string;
}

export type Answer<Value> = { ok: true; value: Value } | { ok: false; failure: Failure };

export const failed = (kind: Failure['kind'], message: string): Answer<never> => ({
  ok: false,
  failure: { kind, message },
});

export async function answerOf<Value>(work: () => Value | Promise<Value>): Promise<Answer<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    if (error instanceof UserError) return failed(error instanceof Cancelled ? 'cancelled' : 'refused', error.message);
    console.error(error);
    return failed('fault', `Holdout met an unexpected error: ${(error as Error).message}`);
  }
}

export function unwrap<Value>(answer: Answer<Value>): Value {
  if (answer.ok) return answer.value;
  // Whoever made the answer has logged it and put it in words, so it passes on as it is.
  throw new UserError(answer.failure.message);
}

/** Advice that only the command line can follow, and what the window says in its place. */
const WINDOW_WORDS: [RegExp, string][] = [
  [/Resume it, choose another name, or replace it with --force/, 'Resume it, or choose another name'],
  [/, or replace it with --force/, ''],
  [/Replace it with --force/, 'Choose another name'],
  [/Import it again with --force/, 'Delete it and import it again'],
  [/ Delete it all the same with --force\./, ''],
  [/Give one with --name/, 'Rename the file'],
  [/ "holdout settings" lists them\./, ''],
  [/Set backend=tensorflow/, 'Set the back end to tensorflow'],
];

export function inWindowWords<Value>(answer: Answer<Value>): Answer<Value> {
  if (answer.ok) return answer;
  const { kind, message } = answer.failure;
  return failed(
    kind,
    WINDOW_WORDS.reduce((text, [advice, words]) => text.replace(advice, words), message),
  );
}
