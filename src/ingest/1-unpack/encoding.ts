// Which encoding a file's text is in.
import { analyse } from 'chardet';
import { UserError } from '../../contract/errors';
import { ENCODINGS } from '../../contract/importing';

/** Enough for titles and a header, which are where a table has its words. */
export const SAMPLE_BYTES = 4096;

/** Under its standard name. ASCII is UTF-8 too. */
export function encodingOf(start: Uint8Array, given?: string): string {
  const found = given ?? analyse(start).find(({ name }) => name === 'ASCII' || ENCODINGS.includes(name))?.name;
  try {
    return new TextDecoder(!given && found === 'ASCII' ? 'utf-8' : found).encoding;
  } catch {
    throw new UserError('unknown-encoding', { encoding: String(found) });
  }
}
