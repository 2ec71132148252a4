// Which encoding a file's text is in.
import { analyse } from 'chardet';
import { UserError } from '../../contract/errors';
import { ENCODINGS } from '../../contract/importing';

/** Enough for titles and a header, which are where a table has its words. */
export const SAMPLE_BYTES = 4096;

/** chardet is this sure of valid UTF-8 with a single accent, and may be surer still that English words are Latin-1. */
const VALID_UTF8 = 80;

function detect(start: Uint8Array): string | undefined {
  const matches = analyse(start);
  if (matches.some(({ name, confidence }) => (name === 'UTF-8' || name === 'ASCII') && confidence >= VALID_UTF8))
    return 'UTF-8';
  return matches.find(({ name }) => ENCODINGS.includes(name))?.name;
}

/** Under its standard name. */
export function encodingOf(start: Uint8Array, given?: string): string {
  const name = given ?? detect(start);
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw new UserError('unknown-encoding', { encoding: String(name) });
  }
}
