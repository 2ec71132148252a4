// A lock lapses while its process is suspended, and another may take it. Each taker signs it, and every change to a file
// looks at the signature first, since the lock's own check comes too late for a process that has just woken.
import { AsyncLocalStorage } from 'node:async_hooks';
import { readFileSync } from 'node:fs';
import { UserError } from '../contract/errors';
import type { Lockable } from '../contract/messages/workspace';

export interface Hold {
  /** The file that has the signature of the lock's latest taker. */
  file: string;
  signature: string;
  item: Lockable;
}

const holds = new AsyncLocalStorage<Hold[]>();

/** Those that the calling work runs under. */
const currentHolds = (): Hold[] => holds.getStore() ?? [];

export const underHolds = <Result>(more: Hold[], work: () => Result): Result =>
  holds.run([...currentHolds(), ...more], work);

export function isLost({ file, signature }: Hold): boolean {
  try {
    return readFileSync(file, 'utf8') !== signature;
  } catch (error) {
    // A file that a scanner has open says nothing either way.
    return (error as NodeJS.ErrnoException).code === 'ENOENT';
  }
}

export function refuseLostLock(): void {
  const lost = currentHolds().find(isLost);
  if (lost) throw new UserError('lock-lost', lost.item);
}
