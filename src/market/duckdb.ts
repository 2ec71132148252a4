import {
  DOUBLE,
  type DuckDBConnection,
  type DuckDBDataChunk,
  DuckDBInstance,
  DuckDBTableFunction,
  type DuckDBValue,
} from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';

const CHUNK_ROWS = 2048;

export interface Database {
  connection: DuckDBConnection;
  close(): void;
}

/** A database in memory that downloads nothing and spills nowhere. */
export async function openDatabase(options: Record<string, string> = {}): Promise<Database> {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    temp_directory: '',
    ...options,
  });
  const connection = await instance.connect();
  return {
    connection,
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

/** DuckDB takes a path to read as a pattern, even when it is a bound parameter. */
export const literalPath = (path: string): string => path.replace(/[[*?]/g, '[$&]');

/** Wraps a numeric expression so that `doublesOf` can read it. */
export const asDouble = (expression: string): string => `coalesce((${expression})::DOUBLE, 'nan'::DOUBLE)`;

/** A whole column of a chunk at once. It must be of doubles, with no nulls. */
export function doublesOf({ chunk, rowCount }: DuckDBDataChunk, column: number): Float64Array {
  const bytes = bindings.vector_get_data(bindings.data_chunk_get_vector(chunk, column), rowCount * 8);
  return new Float64Array(bytes.buffer, bytes.byteOffset, rowCount);
}

/**
 * The result of a query in order, a little at a time. `whole` works all of it out first, which uses every core
 * but holds it all in memory.
 */
export async function* streamQuery(
  query: string,
  values: DuckDBValue[],
  whole = false,
): AsyncGenerator<DuckDBDataChunk> {
  const { connection, close } = await openDatabase();
  try {
    // A prepared statement would run on one core, so $1, $2 and the rest are bound as variables.
    for (const [index, value] of values.entries()) await connection.run(`SET VARIABLE v${index + 1} = $1`, [value]);
    const sql = query.replace(/\$(\d+)/g, "getvariable('v$1')");
    if (whole) {
      const result = await connection.run(sql);
      for (let index = 0; index < result.chunkCount; index++) yield result.getChunk(index);
      return result.closeSync();
    }
    await connection.run("SET streaming_buffer_size = '32MB'");
    const result = await connection.stream(sql);
    try {
      yield* result;
    } finally {
      result.closeSync();
    }
  } finally {
    close();
  }
}

/** Lets one query read these arrays as `bars()`, with the columns c0, c1 and so on. */
export function offerColumns(connection: DuckDBConnection, columns: Float64Array[]): void {
  let start = 0;
  const bars = DuckDBTableFunction.create({
    name: 'bars',
    bindFunction: (info) => columns.forEach((_, index) => info.addResultColumn(`c${index}`, DOUBLE)),
    initFunction: () => void (start = 0),
    mainFunction(_, output) {
      const count = (output.rowCount = Math.min(CHUNK_ROWS, columns[0].length - start));
      columns.forEach(({ buffer, byteOffset }, index) => {
        const vector = bindings.data_chunk_get_vector(output.chunk, index);
        bindings.copy_data_to_vector(vector, 0, buffer as ArrayBuffer, byteOffset + start * 8, count * 8);
      });
      start += count;
    },
  });
  connection.registerTableFunction(bars);
  bars.destroySync();
}
