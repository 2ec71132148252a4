import { DOUBLE, type DuckDBConnection, DuckDBDataChunk, DuckDBInstance, type DuckDBValue } from '@duckdb/node-api';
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

/** The result of a query in order, a little at a time. */
export async function* streamQuery(sql: string, values: DuckDBValue[]): AsyncGenerator<DuckDBDataChunk> {
  const { connection, close } = await openDatabase();
  try {
    await connection.run("SET streaming_buffer_size = '32MB'");
    const result = await connection.stream(sql, values);
    try {
      yield* result;
    } finally {
      result.closeSync();
    }
  } finally {
    close();
  }
}

/** Makes the table `bars` with the columns c0, c1 and so on. */
export async function createTable(connection: DuckDBConnection, columns: Float64Array[]): Promise<void> {
  await connection.run(`CREATE TABLE bars (${columns.map((_, index) => `c${index} DOUBLE`).join()})`);
  const appender = await connection.createAppender('bars');
  const chunk = DuckDBDataChunk.create(columns.map(() => DOUBLE));
  for (let start = 0; start < columns[0].length; start += CHUNK_ROWS) {
    chunk.rowCount = Math.min(CHUNK_ROWS, columns[0].length - start);
    for (const [index, column] of columns.entries()) {
      const vector = bindings.data_chunk_get_vector(chunk.chunk, index);
      bindings.copy_data_to_vector(vector, 0, column.slice(start, start + CHUNK_ROWS).buffer, 0, chunk.rowCount * 8);
    }
    appender.appendDataChunk(chunk);
  }
  appender.closeSync();
}
