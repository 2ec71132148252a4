import { z } from 'zod';

/** A code that is stored, as in a dataset's report, must keep its name and fields. */
export interface Message {
  code: string;
  fields: object;
}

/** A message, or a sentence that was stored as such. */
export type Text = Message | string;
export const text = z.union([z.string(), z.object({ code: z.string(), fields: z.looseObject({}) })]) as z.ZodType<Text>;

/** A value as a front end gets it: with each message in it put into words. */
export type Worded<Value> = unknown extends Value
  ? Value
  : Value extends Message
    ? string
    : Value extends ArrayBufferView | string | number | boolean
      ? Value
      : { [Key in keyof Value]: Worded<Value[Key]> };

export type FrontEnd = 'cli' | 'window' | 'library';
