// From a plain file of any format to a table of cells.
import { hasCode, UserError } from '../../contract/errors';
import { blame, type Source } from '../1-unpack/unpack';
import type { Body, Table } from './table';

/** Each is loaded on first use: most imports need only one. */
const DECODERS = {
  text: async () => (await import('./text-table')).textTable,
  json: async () => (await import('./json-table')).jsonTable,
  xlsx: async () => (await import('./xlsx-table')).xlsxTable,
  parquet: async () => (await import('./typed-tables')).parquetTable,
  feather: async () => (await import('./typed-tables')).featherTable,
};

// prettier-ignore
const MISREADINGS = [
  'no-such-column', 'no-date-column', 'no-price-column', 'columns-unclear', 'not-a-date', 'not-a-number', 'unreadable-rows',
  'several-price-columns', 'positions-column-unclear', 'funding-column-unclear',
] as const;

/** One symbol's part of a file that holds several. It is decoded already. */
export interface SourcePart extends Source {
  open(): Promise<Table>;
}

export async function openTable(source: Source | SourcePart): Promise<Table> {
  if ('open' in source) return source.open();
  const { name, format } = source;
  const refuse = blame(name, format === 'text' || format === 'json' ? undefined : format);
  const decode = await DECODERS[format]();
  const table = await decode(source).catch(refuse);
  // Damage may show only when its rows are reached.
  async function* blocks(body: Body) {
    try {
      yield* table.blocks(body);
    } catch (error) {
      refuse(error as Error);
    }
  }
  return { ...table, encoding: source.encoding, blocks };
}

/** Returns a handler of a failure to read a table, which names its encoding if the message or the first row has letters that may be wrong. */
export function blameEncoding({ encoding, head }: Table): (error: unknown) => never {
  return (error) => {
    const doubtful = encoding === 'utf-8' ? /\ufffd/ : /[^ -~]/;
    if (
      !encoding ||
      !hasCode(error, ...MISREADINGS) ||
      !doubtful.test(JSON.stringify([{ ...error.reason.fields, file: '', place: '' }, head[0]]))
    )
      throw error;
    throw new UserError('maybe-other-encoding', { cause: error.reason, encoding });
  };
}
