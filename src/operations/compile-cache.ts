import module from 'node:module';
import { compileCacheFolder } from '../workspace/location';

/** Keeps what V8 compiles for the next process. Node's default folder will not do, since other users can write there. */
export function enableCompileCache(): void {
  // Node 20 has no such cache.
  (module as { enableCompileCache?(folder: string): void }).enableCompileCache?.(compileCacheFolder());
}
