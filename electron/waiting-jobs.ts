// Long jobs that have not begun outlast a quit or a crash. Those that have begun have their checkpoints.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { isLong, type Job } from '../src/contract/jobs';
import { type OperationName, operations } from '../src/contract/operations';
import { readPreferences, writeAtomicallySync } from '../src/operations/front-end';

const request = z.object({ name: z.string(), input: z.record(z.string(), z.unknown()) });
const byWorkspace = z.record(z.string(), z.array(request)).catch({});

const isLongJob = (name: string): name is OperationName =>
  Object.hasOwn(operations, name) && isLong({ name: name as OperationName });

/** One JSON file in the user's profile. It is not in the workspace, where another's file could start work unasked. */
export class WaitingJobs {
  readonly #file: string;
  #stored: z.infer<typeof byWorkspace>;

  constructor(profile: string) {
    this.#file = join(profile, 'queue.json');
    this.#stored = byWorkspace.parse(readPreferences(this.#file));
  }

  /** In the order that they came. */
  of(workspace: string): Pick<Job, 'name' | 'input'>[] {
    return (this.#stored[workspace] ?? []).flatMap(({ name, input }) => (isLongJob(name) ? [{ name, input }] : []));
  }

  keep(workspace: string, jobs: Pick<Job, 'name' | 'input'>[]): void {
    // A webhook's address is a secret, and stays in its test's own file.
    const kept = jobs.filter((job) => isLong(job) && !('webhook' in job.input));
    const waiting = kept.map(({ name, input }) => ({ name, input }));
    if (isDeepStrictEqual(waiting, this.#stored[workspace] ?? [])) return;
    this.#stored = { ...this.#stored, [workspace]: waiting };
    try {
      writeAtomicallySync(this.#file, JSON.stringify(this.#stored));
    } catch (error) {
      // The jobs still run, so long as the app does.
      console.error('The queue could not be saved:', error);
    }
  }
}
