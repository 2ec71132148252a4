// A listing asks the same of the workspace for each of its items. Within a snapshot, each question is answered once.
import { AsyncLocalStorage } from 'node:async_hooks';

const answers = new AsyncLocalStorage<Map<string, Promise<unknown>>>();

/** For work that changes nothing in the workspace. */
export const inSnapshot = <Result>(work: () => Promise<Result>): Promise<Result> => answers.run(new Map(), work);

/** The answer is shared, so the caller must not change it. Outside a snapshot, it is read afresh. */
export function readOnce<Value>(key: string, read: () => Promise<Value>): Promise<Value> {
  const known = answers.getStore();
  if (!known) return read();
  if (!known.has(key)) known.set(key, read());
  return known.get(key) as Promise<Value>;
}
