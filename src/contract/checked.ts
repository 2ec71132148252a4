import type { z } from 'zod';
import { UserError } from './errors';
import { message, type Text } from './messages';

/** Stands in for zod's own sentences, which are for programmers. A sentence that a schema states is kept. */
const UNWORDED = '?';

function ruleOf(issue: z.core.$ZodIssue): Text {
  if (issue.message !== UNWORDED) return issue.message;
  switch (issue.code) {
    case 'invalid_type':
      return message('expected-type', { type: issue.expected });
    case 'too_small':
    case 'too_big': {
      const [side, bound] =
        issue.code === 'too_small' ? (['least', issue.minimum] as const) : (['most', issue.maximum] as const);
      return message('expected-bound', {
        of: issue.origin,
        side,
        bound: Number(bound),
        inclusive: issue.inclusive ?? true,
      });
    }
    case 'invalid_value':
      return message('expected-choice', { choices: issue.values.map(String) });
    default:
      return message('expected-form');
  }
}

/** A refused value, for a message. A program can pass what JSON would call null, leave out or fail on. */
export function asGiven(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'number' || (value instanceof Date && Number.isNaN(Number(value)))) return String(value);
  try {
    return JSON.stringify(value);
  } catch {
    return 'this value';
  }
}

/** What a user gave, parsed; or a `UserError` for its first fault. @param label names the value as a whole */
export function checked<Schema extends z.ZodType>(schema: Schema, given: unknown, label = 'request'): z.output<Schema> {
  const parsed = schema.safeParse(given, { reportInput: true, error: () => UNWORDED });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue.path.filter((key) => typeof key === 'string').join('.') || label;
  if (issue.input === undefined) throw new UserError('missing-input', { field });
  throw new UserError('bad-input', { field, value: asGiven(issue.input), rule: ruleOf(issue) });
}
