import { CodedError } from './coded-error';
import type { Code, Coded, Message } from './messages';

/** A failure that the user can mend; any other error is our bug. It has no words until it reaches a front end. */
export type UserError = CodedError;
export const UserError = CodedError as new <Own extends Code = Code>(
  ...coded: Coded<Own> | [reason: Message]
) => UserError;

/** A job was stopped before it had anything to keep. */
export class Cancelled extends UserError {
  constructor(reason: Message = { code: 'cancelled', fields: {} }) {
    super(reason);
  }
}

export const hasCode = (error: unknown, ...codes: Code[]): error is UserError =>
  error instanceof UserError && codes.includes(error.reason.code as Code);
