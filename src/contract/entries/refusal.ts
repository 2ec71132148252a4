import { CodedError } from '../coded-error';
import type { EntryMessages } from '../messages/entries';

/** The `UserError` that a parser throws. */
export const refusal = <Own extends keyof EntryMessages>(code: Own, fields: EntryMessages[Own]): Error =>
  new CodedError(code, fields);
