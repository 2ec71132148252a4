/** A failure that the caller can mend, or a stop. Any other error is a bug in Holdout, or came from a callback. */
export class HoldoutError extends Error {
  override readonly name: string = 'HoldoutError';
  /** Such as `bad-setting`, `no-such-file` or `cancelled`. Test this, since the message may change. */
  readonly code: string;
  /** What the message was made of, such as the `key` of a setting. */
  readonly fields: Record<string, unknown>;

  constructor(code: string, message: string, fields: object = {}) {
    super(message);
    this.code = code;
    this.fields = { ...fields };
  }
}
