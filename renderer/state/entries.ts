// How the window's fields read their text. The parsers are the contract's, which the command line uses too.
import { writeNumber } from '../../src/contract/entries/numbers';
import { UserError } from '../../src/contract/errors';
import { type Control, type Field, fromText, schemaOf } from '../../src/contract/setting-fields';
import { say } from '../../src/presentation/messages';

/** Why a reading fails, in words; null if it does not. */
export function refusalOf(read: () => unknown): string | null {
  try {
    read();
    return null;
  } catch (error) {
    if (error instanceof UserError) return say(error.reason, 'window');
    throw error;
  }
}

/** An agent's setting comes from the engine as plain data, with no schema. */
export function readField<Value>(field: Control & Partial<Pick<Field<Value>, 'schema'>>, text: string): Value {
  const parsed = (field.schema ?? schemaOf(field)).safeParse(fromText(field, text));
  if (!parsed.success) throw new UserError('entry-refused', { expects: field.expects, fraction: 'fraction' in field });
  return parsed.data as Value;
}

export const trimmed = (text: string): string => text.trim();

/** For a field that may be left empty. */
export const unlessEmpty =
  <Value>(read: (text: string) => Value) =>
  (text: string): Value | undefined =>
    text.trim() === '' ? undefined : read(text);

export const entryOf = (value: unknown): string =>
  typeof value === 'number' ? writeNumber(value) : String(value ?? '');
