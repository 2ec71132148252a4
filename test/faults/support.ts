// What the engine's and the window's tests of faults share. `run` performs an operation, wherever that may be.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash, randomInt } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, watch, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';

/** A victim's share of the kills, in hundredths. */
export const killsFor = (share: number) => Math.ceil((share * Number(process.env.KILLS ?? 100)) / 100);

/** Calls back at every change to a workspace's files, with how many there have been. Returns the means to stop. */
export function watchWrites(workspace: string, onWrite: (count: number, file: string) => void) {
  const watchers = [];
  const watched = new Set<string>();
  let count = 0;
  // Node's own recursive watcher throws when a folder goes as quickly as it came.
  function add(folder: string) {
    try {
      if (watched.has(folder) || !statSync(folder).isDirectory()) return;
      watched.add(folder);
      watchers.push(watch(folder, (_, name) => (onWrite(++count, name), add(join(folder, name)))));
      for (const name of readdirSync(folder)) add(join(folder, name));
    } catch (error) {
      if (error.code !== 'ENOENT') throw error;
    }
  }
  add(workspace);
  return () => (watchers.forEach((watcher) => watcher.close()), count);
}

/**
 * Has `attempt` kill at a random one of the writes that its work makes, until it has killed this many times.
 * The first attempt is left to finish, so as to count them.
 */
export async function killRepeatedly(
  kills: number,
  attempt: (round: number, atWrite: number) => Promise<{ killed: boolean; writes: number }>,
) {
  let { writes } = await attempt(0, Infinity);
  for (let [round, done] = [1, 0]; done < kills; round++) {
    assert.ok(round < 10 + 5 * kills, 'the work keeps ending before it is killed');
    const outcome = await attempt(round, 1 + randomInt(writes));
    if (outcome.killed) done++;
    else writes = outcome.writes;
  }
}

/** Opens all that a workspace holds, and names what is finished, each with what tells it from any other. */
export async function survey(run): Promise<string[]> {
  const lists = [];
  for (const list of ['listDatasets', 'listModels', 'listStudies', 'listUnfinished']) lists.push(await run(list, {}));
  assert.deepEqual(
    lists.flatMap(({ unreadable }) => unreadable),
    [],
  );
  const [{ datasets }, { models }, { studies }] = lists;
  for (const { name } of datasets) await run('sketchDataset', { dataset: name });
  return [
    ...datasets.map(({ name }) => `dataset ${name}`),
    ...models.map(({ name, weightsHash }) => `model ${name} ${weightsHash}`),
    ...studies.filter(({ finished }) => finished).map(({ name, metrics }) => `study ${name} ${metrics.netProfit}`),
  ];
}

/** Returns a check that the workspace opens, and holds all that was finished whenever it was last checked. */
export function keeper(run) {
  let known: string[] = [];
  return async () => {
    const now = await survey(run);
    assert.deepEqual(
      known.filter((item) => !now.includes(item)),
      [],
      'finished work was lost',
    );
    known = now;
  };
}

const pathsIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();

export const draftsIn = (workspace: string) => pathsIn(workspace).filter((path) => path.endsWith('.partial'));

/** The hash of every file but the cache's. */
export function contentsOf(workspace: string) {
  const files = pathsIn(workspace).map((path) => join(workspace, path));
  return Object.fromEntries(
    files
      .filter((file) => statSync(file).isFile() && !file.startsWith(join(workspace, 'cache')))
      .map((file) => [relative(workspace, file), createHash('sha256').update(readFileSync(file)).digest('hex')]),
  );
}

export const CAN_MOUNT = process.platform === 'linux' && process.getuid() === 0;

/** A small disk of its own at this folder. */
export function mountDisk(folder: string) {
  mkdirSync(folder, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=48m,nr_inodes=2000', 'tmpfs', folder]);
  const ballast = join(folder, 'ballast');
  const untilFull = (write: () => void) => assert.throws(write, { code: 'ENOSPC' });
  return {
    remount: (option: 'ro' | 'rw') => execFileSync('mount', ['-o', `remount,${option}`, folder]),
    fill(bytesLeft: number) {
      mkdirSync(ballast);
      writeFileSync(join(ballast, 'spare'), Buffer.alloc(bytesLeft));
      untilFull(() => writeFileSync(join(ballast, 'bulk'), Buffer.alloc(48 * 2 ** 20)));
      rmSync(join(ballast, 'spare'));
    },
    /** On most disks a folder takes room too. */
    fillToTheLastEntry() {
      this.fill(0);
      untilFull(() => Array.from({ length: 2000 }, (_, index) => mkdirSync(join(ballast, String(index)))));
    },
    free: () => rmSync(ballast, { recursive: true, force: true }),
    unmount: () => spawnSync('umount', ['--lazy', folder]),
  };
}
