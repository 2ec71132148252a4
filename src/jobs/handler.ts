import type { Monitor } from '../contract/events';
import type { Input, OperationName, Output } from '../contract/operations';

/** What an operation is given besides its input. */
export interface Context extends Monitor {
  workspace: string;
  /** Its share of the thread budget. */
  threads: number;
}

export type Handler<Name extends OperationName> = (input: Input<Name>, context: Context) => Promise<Output<Name>>;

/** The handlers of one group of operations. */
export type Handlers<Group> = { [Name in keyof Group & OperationName]: Handler<Name> };
