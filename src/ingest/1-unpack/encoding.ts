// Which encoding a file's text is in.
import { analyse } from 'chardet';
import { UserError } from '../../contract/errors';
import { ENCODINGS } from '../../contract/importing';

/** Enough for titles and a header, which are where a table has its words. */
export const SAMPLE_BYTES = 4096;

/** A table's words without its numbers, which only cost time. chardet needs more letters than one header has. */
function wordsIn(start: Buffer): Buffer {
  const words = start.toString('latin1').replace(/[\t-?]+[^\t-?]*$|[\t-?]+/g, ' ');
  return Buffer.from(words.repeat(4), 'latin1');
}

/** Under its standard name. ASCII is read as the UTF-8 that it is part of. */
export function encodingOf(start: Buffer, given?: string): string {
  const name = given ?? analyse(wordsIn(start)).find(({ name }) => name === 'ASCII' || ENCODINGS.includes(name))?.name;
  try {
    return new TextDecoder(name === 'ASCII' ? 'utf-8' : name).encoding;
  } catch {
    throw new UserError('unknown-encoding', { encoding: String(name) });
  }
}
