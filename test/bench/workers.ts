// How a study's speed grows with its workers, and whether one coordinator can feed many.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { simulateMarket } from '../../src/market/simulated';
import { work } from '../../src/operations/executors/worker';
import { performRun } from '../../src/research/study/runs';
import { PLANTED_COSTS } from '../support/markets';
import { HAS_NO_QUEUE_SERVER, startQueueServer } from '../support/queue-server';
import { contextOf, inSeconds, saveBars, settings, times } from './tools';

const SIMULATED = 64;
const SIMULATED_RUN_MS = 1000;

/** Runs a study in a process of its own. Times are of the clock that dates files. */
async function study(workspace: string, name: string, queue: string, ...args: string[]) {
  const line = ['dist/engine/cli.js', 'study', 'trend', '--name', name, '--queue', queue, '--workspace', workspace];
  const began = Date.now();
  const [status] = await once(spawn(process.execPath, [...line, ...args], { stdio: 'ignore' }), 'exit');
  if (status !== 0) throw new Error(`The study "${name}" failed.`);
  const folder = join(workspace, 'studies', `${name}.study`, 'runs');
  const stored = readdirSync(folder).map((file) => statSync(join(folder, file)).mtimeMs);
  return { runs: stored.length, lastStored: Math.max(...stored), seconds: (Date.now() - began) / 1000 };
}

async function scaling(workspace: string, server) {
  const given = ['--preset', 'q-learning', ...settings({ ...PLANTED_COSTS, folds: 2, seeds: 4, steps: 5_000_000 })];
  const [workers, studies] = [[], []];
  for (const count of [1, 2]) {
    workers.push(await server.addWorker());
    studies.push(await study(workspace, `on-${count}`, server.url, ...given));
  }
  await Promise.all(workers.map((worker) => worker.end('SIGINT')));
  const [one, two] = studies;
  return [
    [`${one.runs} runs on one worker of one thread, the whole command`, inSeconds(one.seconds), '', ''],
    ['The same on two', inSeconds(two.seconds), times(one.seconds / two.seconds), '1.80x'],
  ];
}

/** Each worker is a real one with its own connections, but it waits in place of training, and returns its fold's one result. */
async function feeding(workspace: string, server) {
  const [stopper, outcomes, starts] = [new AbortController(), new Map(), []];
  const openLane = (input) => ({
    async perform({ id }) {
      const start = Date.now();
      if (!outcomes.has(id.fold)) outcomes.set(id.fold, performRun(input, id, contextOf(workspace)));
      const [outcome] = await Promise.all([outcomes.get(id.fold), setTimeout(SIMULATED_RUN_MS)]);
      starts.push(start);
      return outcome;
    },
    close: async () => {},
  });
  const options = { threads: 1, timeout: 30, report() {}, openLane };
  const workers = Array.from({ length: SIMULATED }, (_, index) =>
    work(server.url, { ...options, name: `simulated-${index}`, signal: AbortSignal.any([stopper.signal]) }),
  );
  const search = ['--vary', `confidence=${Array.from({ length: 16 }, (_, index) => index / 32)}`];
  const given = [
    '--preset',
    'q-learning',
    ...search,
    ...settings({ ...PLANTED_COSTS, folds: 5, seeds: 16, steps: 2000 }),
  ];
  const { runs, lastStored } = await study(workspace, 'fed', server.url, ...given).finally(() => stopper.abort());
  await Promise.all(workers);
  const span = lastStored - Math.min(...starts);
  const busy = (runs * SIMULATED_RUN_MS) / (SIMULATED * span);
  const label = `${runs} runs of a second on ${SIMULATED} simulated workers, from the first's start until the last is stored`;
  return [[label, inSeconds(span / 1000), `${(100 * busy).toFixed(1)}% busy`, '90%']];
}

export async function run(workspace: string) {
  if (HAS_NO_QUEUE_SERVER) return [['Left out, since there is no queue server']];
  await saveBars(workspace, 'trend', simulateMarket('trend', 7, 20_000).bars);
  const server = await startQueueServer();
  try {
    return [
      ['Work', 'Time', 'Result', 'Target'],
      ...(await scaling(workspace, server)),
      ...(await feeding(workspace, server)),
    ];
  } finally {
    await server.close();
  }
}
