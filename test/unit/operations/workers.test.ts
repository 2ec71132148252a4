// Studies on a real queue server, with workers in processes of their own.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { UserError } from '../../../src/contract/errors';
import { simulateMarket } from '../../../src/market/simulated';
import { simulateBasket } from '../../../src/market/simulated-basket';
import { signIn, signOut, VERSION } from '../../../src/operations/executors/roster';
import { fileOf, StudyStore } from '../../../src/operations/executors/study-store';
import { work } from '../../../src/operations/executors/worker';
import { sha256 } from '../../../src/workspace/hash';
import { finishedRuns, readStudyRun } from '../../../src/workspace/studies';
import { PLANTED_COSTS } from '../../support/markets';
import { HAS_NO_QUEUE_SERVER, hasPassword, startQueueServer } from '../../support/queue-server';
import { temporaryWorkspace } from '../../support/workspace';

const [here, there] = [temporaryWorkspace(), temporaryWorkspace()];
const SOON = { interval: 20, timeout: 60_000 };
const QUICK = { dataset: 'trend', preset: 'ridge', settings: { ...PLANTED_COSTS, folds: 2, seeds: 1 } };
const ENDLESS = { ...QUICK, preset: 'q-learning', settings: { ...QUICK.settings, steps: 1e10 } };
let server, redis;

/** Every weight and position of a study, and what it concluded. */
async function essence({ workspace }, { name, byFold, equity, metrics, verdict, trials, pbo, rivals }) {
  const runs = (await finishedRuns(workspace, name)).sort().map(async (run) => {
    const { manifest, array } = await readStudyRun(workspace, name, run);
    const numbers = manifest.learned && ['weights', 'positions'].map((part) => sha256(array(part)));
    return [run, manifest.learned?.member, numbers];
  });
  return { runs: await Promise.all(runs), byFold, equity, metrics, verdict, trials, pbo, rivals };
}

/** All but BullMQ's own few keys, and the list of workers. */
const leftOnServer = async () =>
  (await redis.keys('*')).filter((key) => !/:(meta|id|events|marker|stalled|stalled-check|workers)$/.test(key));

async function addWorker(...args: string[]) {
  const worker = await server.addWorker(...args);
  onTestFinished(() => worker.end('SIGINT'));
  return worker;
}

/** A worker in this process, which does something else in place of each run. */
function addStandIn(perform, lanes = new Set()) {
  const stopper = new AbortController();
  const options = { name: 'stand-in', threads: 1, timeout: 30, signal: stopper.signal, report() {} };
  function openLane() {
    const lane = { perform, close: async () => lanes.delete(lane) };
    lanes.add(lane);
    return lane;
  }
  const working = work(server.url, { ...options, openLane });
  onTestFinished(() => (stopper.abort(), working));
}

describe.skipIf(HAS_NO_QUEUE_SERVER)('a study on a queue', () => {
  beforeAll(async () => {
    server = await startQueueServer();
    redis = new Redis(server.url, { maxRetriesPerRequest: null }).on('error', () => {});
    for (const { addDataset, addBasket } of [here, there]) {
      await addDataset('trend', simulateMarket('trend', 4, 6000).bars, { simulated: true });
      await addDataset('other', simulateMarket('trend', 5, 6000).bars, { simulated: true });
      await addBasket('basket', simulateBasket(5, { members: 4, years: 3, edge: 2 }), { simulated: true });
    }
  });
  afterAll(() => (redis.disconnect(), server.close()));

  test('ends as on one machine, though a worker, the coordinator and the server are killed in turn', async () => {
    const starting = addWorker('--timeout', '2');
    const settings = { ...PLANTED_COSTS, steps: 150_000, units: 8, folds: 2, seeds: 4 };
    const request = { dataset: 'trend', name: 'killed', preset: 'q-learning', settings };
    const expected = await essence(here, await here.run('study', { ...request, vary: ['learningRate=0.01,0.02'] }));
    const first = await starting;
    const done = async () => (await finishedRuns(there.workspace, 'killed')).length;
    async function oneMore() {
      await expect.poll(done, SOON).toBeGreaterThan(await done());
      expect(await done()).toBeLessThan(16);
    }

    const flags = Object.entries(settings).flatMap((pair) => ['--set', pair.join('=')]);
    const line = ['study', 'trend', '--name', 'killed', '--preset', 'q-learning', '--vary', 'learningRate=0.01,0.02'];
    const coordinator = there.start([...line, ...flags, '--queue', server.url]);
    await oneMore();
    await first.end();
    const second = await addWorker('--timeout', '2');
    await oneMore();

    coordinator.child.kill('SIGKILL');
    const printed = [await coordinator.ended];
    const resumed = there.start(['studies', 'resume', 'killed', '--json'], { HOLDOUT_QUEUE: server.url });
    await oneMore();

    await server.kill();
    await second.says(/Lost the queue server/);
    await server.start();
    printed.push(await resumed.ended);
    expect(await essence(there, JSON.parse(printed[1].stdout))).toEqual(expected);
    expect(second.output.match(/Fetched/g)).toHaveLength(1);
    await expect.poll(leftOnServer, SOON).toEqual([]);

    const files = readdirSync(there.folder, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
    const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
    expect([JSON.stringify(printed), first.output, second.output, ...stored].filter(hasPassword)).toEqual([]);
  });

  test('gives the same on a basket, and with stops and another dataset, and names a worker that it refuses', async () => {
    const starting = addWorker('--threads', '2');
    const stranger = { id: '1', name: 'attic', version: '0.0.9', threads: 8 };
    const joined = { feature: ['of("other", return)'], settings: { ...QUICK.settings, stopLoss: '2atr' } };
    for (const request of [
      { dataset: 'basket', settings: { folds: 2, seeds: 1 } },
      { ...QUICK, ...joined },
    ]) {
      const expected = await essence(here, await here.run('study', request));
      await starting;
      await signIn(redis, stranger);
      const study = await there.run('study', { ...request, queue: server.url });
      expect(await essence(there, study)).toEqual(expected);
      expect(study.warnings.at(-1)).toContain(`Holdout ${VERSION}, so it refused the worker "attic" of 0.0.9`);
    }
    await signOut(redis, stranger);
    expect((await starting).output.match(/, seed 1, in/g)).toHaveLength(4);
  });

  test("ends with a worker's failure, by name", async () => {
    addStandIn(() => Promise.reject(new UserError('study-thread-ended')));
    await expect(there.run('study', { ...QUICK, name: 'failed', queue: server.url })).rejects.toThrow(
      /^A run failed on the worker "stand-in"\. .*thread/,
    );
    await expect.poll(leftOnServer, SOON).toEqual([]);
  });

  test('stores no result that is not sound', async () => {
    const member = { design: { agent: 'ridge' }, scaler: [], weights: new Float32Array(1) };
    addStandIn(async () => ({ summary: {}, member, positions: new Float32Array(1) }));
    await expect(there.run('study', { ...QUICK, name: 'unsound', queue: server.url })).rejects.toThrow(/is damaged/);
    expect(await finishedRuns(there.workspace, 'unsound')).toEqual([]);
  });

  test('keeps no more threads for two studies than for one', async () => {
    const [lanes, counts, bothQueued] = [new Set(), new Set(), Promise.withResolvers()];
    addStandIn(() => (counts.add(lanes.size), bothQueued.promise), lanes);
    const studies = ['earlier', 'later'].map((name) => there.run('study', { ...QUICK, name, queue: server.url }));
    await expect.poll(() => redis.keys('*-?-0-0'), SOON).toHaveLength(4);
    // As runs that diverged.
    bothQueued.resolve(null);
    await Promise.allSettled(studies);
    expect([...counts]).toEqual([1]);
    await expect.poll(leftOnServer, SOON).toEqual([]);
  });

  test('keeps the first result of a run, checks what it fetches, and lets everything lapse', async () => {
    const [store, file] = [new StudyStore(redis, 'bare'), fileOf(Buffer.alloc(2.5 * 2 ** 20, 'bars'))];
    await store.deliver('0-0-0', Buffer.from('unwanted'));
    await store.keep([file], new AbortController().signal);
    for (const result of ['first', 'second']) await store.deliver('0-0-0', Buffer.from(result));
    await store.tell(new Map([['0-0-0', 0.5]]));
    expect(String(await store.result('0-0-0'))).toBe('first');
    const lives = await Promise.all((await redis.keys('*:bare:*')).map((key) => redis.ttl(key)));
    expect(lives.map(Math.sign)).toEqual([1, 1, 1]);

    expect(file.bytes.equals(await store.fetch(file.label, 'bars'))).toBe(true);
    await redis.hset('holdout:study:bare:files', `${file.label.hash}:1`, 'other');
    await expect(store.fetch(file.label, 'bars')).rejects.toThrow(/bars .* are damaged/);
    await store.remove();
    expect(await store.fetch(file.label, 'bars')).toBeNull();
  });

  // These mostly wait, so they go side by side. Only the first uses the server's first database.
  test.concurrent(
    'holds a run for as long as its worker lives, and a stop frees the worker and the server',
    async ({ expect }) => {
      const first = await server.addWorker('--timeout', '2');
      const [stopper, reports] = [new AbortController(), []];
      const context = { signal: stopper.signal, report: (progress) => reports.push(progress) };
      const studying = there.run('study', { ...ENDLESS, name: 'endless', queue: server.url }, context);
      await expect.poll(() => reports.at(-1)?.fraction, SOON).toBeGreaterThan(0);
      expect(reports.at(-1).stage).toMatch(/^0 of 2 runs done, on \d worker/);

      const [lock] = await redis.keys('*:lock');
      const [token, started] = [await redis.get(lock), performance.now()];
      await expect.poll(() => performance.now() - started, SOON).toBeGreaterThan(2500);
      expect(await redis.get(lock)).toBe(token);

      await first.end();
      const worker = await server.addWorker('--timeout', '2', '--threads', '2');
      await expect.poll(async () => ![token, null].includes(await redis.get(lock)), SOON).toBe(true);

      stopper.abort();
      expect(await studying).toMatchObject({ finished: false, runs: { done: 0 } });
      await expect.poll(leftOnServer, SOON).toEqual([]);
      expect(await worker.end('SIGINT')).toBe(0);
    },
  );

  test.concurrent('says what is wrong with a server, and never its password', async ({ expect, onTestFinished }) => {
    const silent = createServer().listen(0, '127.0.0.1');
    await once(silent, 'listening');
    onTestFinished(() => void silent.close());
    const gone = await startQueueServer();
    await gone.close();
    const other = new Redis(`${server.url}/1`);
    onTestFinished(() => other.disconnect());
    await signIn(other, { id: '1', name: 'attic', version: '0.0.9', threads: 8 });

    const cases = {
      [`${server.url}/2`]: /has no worker\. Start one/,
      [`${server.url}/1`]: /no worker that fits.* "attic" of 0\.0\.9/,
      [gone.url]: /Cannot reach the queue server redis:\/\/127\.0\.0\.1:\d+: nothing listens/,
      [server.url.replace(server.port, silent.address().port)]: /no answer in 4 s/,
      [server.url.replace('@', 'x@')]: /refused the password/,
      [`redis://127.0.0.1:${server.port}`]: /needs a password/,
      [decodeURIComponent(server.url)]: /write \/ as %2F/,
    };
    const tried = Object.entries(cases).map(async ([queue, cause], index) => {
      const error = await there.run('study', { ...QUICK, name: `refused-${index}`, queue }).catch((error) => error);
      expect(error.message).toMatch(cause);
      expect(hasPassword(error.message + JSON.stringify(error))).toBe(false);
    });
    const mistyped = await there.cli('workers', '--json', '--queue', gone.url, `--qeue=${server.url}`);
    expect([mistyped.status, hasPassword(JSON.stringify(mistyped))]).toEqual([1, false]);
    await Promise.all(tried);

    const before = await there.run('peekStudy', { name: 'refused-0' });
    const replacing = { ...QUICK, name: 'refused-0', force: true, queue: gone.url };
    await expect(there.run('study', replacing)).rejects.toThrow(/Cannot reach/);
    expect(await there.run('peekStudy', { name: 'refused-0' })).toEqual(before);
  });

  test.concurrent(
    'goes by TLS, to a server whose certificate is trusted and to no other',
    async ({ expect, onTestFinished }) => {
      const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(here.folder, name));
      const subject = ['-subj', '/CN=queue', '-addext', 'subjectAltName=IP:127.0.0.1'];
      const made = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-out', cert, '-keyout', key, ...subject];
      execFileSync('openssl', made, { stdio: 'ignore' });
      const secure = await startQueueServer({ cert, key });
      onTestFinished(() => secure.close());

      await expect(there.run('listWorkers', { queue: secure.url })).rejects.toThrow(/certificate .* is not trusted/);
      const queue = `${secure.url}?ca=${encodeURIComponent(cert)}`;
      await secure.addWorker('--queue', queue);
      expect(await there.run('study', { ...QUICK, name: 'secure', queue })).toMatchObject({ finished: true });
    },
  );
});
