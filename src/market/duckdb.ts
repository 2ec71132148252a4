import { getSystemErrorMap } from 'node:util';
import {
  DOUBLE,
  type DuckDBConnection,
  type DuckDBDataChunk,
  DuckDBInstance,
  DuckDBTableFunction,
  type DuckDBValue,
  LIST,
} from '@duckdb/node-api';
import bindings from '@duckdb/node-bindings';

export interface Database {
  connection: DuckDBConnection;
  close(): void;
}

type Options = Record<string, string>;

/** By their options: the databases that are starting, and that nobody has opened yet. */
const spares = new Map<string, Promise<DuckDBInstance>>();

/** Starting a database takes 30 ms on another thread, which can pass while this one does other work. */
export function startDatabase(options: Options = {}): Promise<DuckDBInstance> {
  const key = JSON.stringify(options);
  const closedOff = { autoinstall_known_extensions: 'false', autoload_known_extensions: 'false', temp_directory: '' };
  const spare = spares.get(key) ?? DuckDBInstance.create(':memory:', { ...closedOff, ...options });
  spares.set(key, spare);
  return spare;
}

function takeDatabase(options: Options = {}): Promise<DuckDBInstance> {
  const starting = startDatabase(options);
  spares.delete(JSON.stringify(options));
  return starting;
}

/** A database in memory that downloads nothing and spills nowhere. */
export async function openDatabase(options: Options = {}): Promise<Database> {
  const instance = await takeDatabase(options);
  const connection = await instance.connect();
  return {
    connection,
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

let reading: { instance: Promise<DuckDBInstance>; users: number } | undefined;

/** Readers that overlap share a database, since starting one costs far more than reading a small file. */
export async function openForReading(): Promise<Database> {
  const shared = (reading ??= { instance: takeDatabase(), users: 0 });
  shared.users++;
  const instance = await shared.instance.catch((error) => {
    reading = undefined;
    throw error;
  });
  const connection = await instance.connect();
  // It would otherwise keep in memory every file that it has read.
  await connection.run('SET enable_external_file_cache = false');
  function close(): void {
    connection.closeSync();
    if (--shared.users > 0) return;
    reading = undefined;
    instance.closeSync();
  }
  return { connection, close };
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
export async function* streamQuery(query: string, values: DuckDBValue[]): AsyncGenerator<DuckDBDataChunk> {
  const { connection, close } = await openForReading();
  try {
    // A prepared statement would run on one core, so $1, $2 and the rest are bound as variables.
    for (const [index, value] of values.entries()) await connection.run(`SET VARIABLE v${index + 1} = $1`, [value]);
    const sql = query.replace(/\$(\d+)/g, "getvariable('v$1')");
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

const OFFERED_AT_ONCE = 2 ** 15;

/** Returns the SQL of a table that one query can read, with these arrays as its columns c0, c1 and so on. */
function offerColumns(connection: DuckDBConnection, columns: Float64Array[]): string {
  let start = 0;
  // Each call waits for this thread, so it hands over one row of long lists rather than 2,048 rows of numbers.
  const runs = DuckDBTableFunction.create({
    name: 'runs',
    bindFunction: (info) => columns.forEach((_, index) => info.addResultColumn(`c${index}`, LIST(DOUBLE))),
    initFunction: () => void (start = 0),
    mainFunction(_, output) {
      const count = Math.min(OFFERED_AT_ONCE, columns[0].length - start);
      output.rowCount = Math.min(1, count);
      const offsetAndLength = BigUint64Array.of(0n, BigInt(count));
      columns.forEach(({ buffer, byteOffset }, index) => {
        const list = bindings.data_chunk_get_vector(output.chunk, index);
        bindings.list_vector_reserve(list, count);
        bindings.list_vector_set_size(list, count);
        bindings.copy_data_to_vector(list, 0, offsetAndLength.buffer, 0, offsetAndLength.byteLength);
        const values = bindings.list_vector_get_child(list);
        bindings.copy_data_to_vector(values, 0, buffer as ArrayBuffer, byteOffset + start * 8, count * 8);
      });
      start += count;
    },
  });
  connection.registerTableFunction(runs);
  runs.destroySync();
  return `(SELECT ${columns.map((_, index) => `unnest(c${index}) AS c${index}`).join()} FROM runs())`;
}

/** DuckDB gives the system's reason only in words. */
const WRITE_FAILURES = {
  ENOSPC: /no space left|not enough space|quota exceeded/i,
  EROFS: /read-only file system|write protected/i,
  EACCES: /permission denied|access is denied/i,
  ENOENT: /no such file|cannot find the path/i,
};

/** The error that Node would have thrown, so that a full disk reads the same whoever met it. */
function asSystemError(error: Error, path: string): Error {
  if (!/\bIO Error/.test(error.message)) return error;
  const [code = 'EIO'] = Object.entries(WRITE_FAILURES).find(([, words]) => words.test(error.message)) ?? [];
  const [errno] = [...getSystemErrorMap()].find(([, [name]]) => name === code) ?? [];
  return Object.assign(error, { code, errno, syscall: 'write', path });
}

/** Writes a file of a query's result. `format` is COPY's. */
export async function writeQuery(
  path: string,
  queryOn: (connection: DuckDBConnection) => string,
  format: string,
  options?: Options,
): Promise<void> {
  const { connection, close } = await openDatabase(options);
  try {
    await connection.run(`COPY (${queryOn(connection)}) TO $1 (${format})`, [path]);
  } catch (error) {
    throw asSystemError(error as Error, path);
  } finally {
    close();
  }
}

/** Writes a file of the `selected` expressions, in which the columns are c0, c1 and so on. */
export const writeColumns = (
  path: string,
  columns: Float64Array[],
  { selected, format, options }: { selected: string[]; format: string; options?: Options },
): Promise<void> =>
  writeQuery(
    path,
    (connection) => `SELECT ${selected.join()} FROM ${offerColumns(connection, columns)}`,
    format,
    options,
  );
