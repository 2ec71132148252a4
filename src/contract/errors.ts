/** A failure that the user can mend. Its message is one line that names the cause; any other error is our bug. */
export class UserError extends Error {}

/** A job was stopped before it had anything to keep. */
export class Cancelled extends UserError {
  constructor(message = 'Stopped. Nothing was saved.') {
    super(message);
  }
}
