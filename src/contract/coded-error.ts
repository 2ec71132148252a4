import type { Message } from './messages/text';

/** What `UserError` is, without its list of codes. That list imports the schemas, so the parsers that they use cannot import it. */
export class CodedError extends Error {
  readonly reason: Message;

  constructor(code: string | Message, fields: object = {}) {
    super();
    this.reason = typeof code === 'object' ? code : { code, fields };
  }
}
