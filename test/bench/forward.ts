// A forward test's delay from a stored bar to its journalled decision, its restart, and its memory over a day of minute bars.
// The peer is the disk: one line appended and flushed, which no journal can beat.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Following } from '../../src/operations/forward/following';
import { collectGarbage } from '../../src/market/runtime';
import { perform } from '../../src/operations/perform';
import { ForwardFolder } from '../../src/workspace/forward';
import { COSTS, csvOf, wavyBars } from '../support/forward';
import { MINUTE_MS } from '../support/sources/exchange';
import { MockBinance } from '../support/sources/exchanges';
import { command, contextOf, inMegabytes, inSeconds, secondsOf, whole } from './tools';

const LIVE_BARS = 24;

function spread(seconds: number[]): string {
  const sorted = seconds.slice(3).sort((a, b) => a - b);
  return [sorted[sorted.length >> 1], sorted.at(-1)].map((one) => `${(1000 * one).toFixed(1)} ms`).join(', worst ');
}

/** The processor's time holds on a busy machine, and leaves out the wait for the disk. */
async function timed(work: () => Promise<unknown>, clock: number[], processor: number[]) {
  const before = process.cpuUsage();
  clock.push(await secondsOf(work));
  const { user, system } = process.cpuUsage(before);
  processor.push((user + system) / 1e6);
}

const followingOf = (workspace: string, name: string) =>
  Following.open(ForwardFolder.open(workspace, name), { ...contextOf(workspace), frontEnd: 'cli' }, () => {});

async function appended(folder: string, members: number, history: number, replayed: number) {
  const [workspace, files] = ['workspace', 'files'].map((part) =>
    join(folder, `${part}-${members}-${history}-${replayed}`),
  );
  const run = (name, request) => perform(name, request, contextOf(workspace, 2));
  const all = Array.from({ length: members }, (_, seed) =>
    wavyBars(history + replayed + LIVE_BARS + 3, { seed, interval: MINUTE_MS }),
  );
  mkdirSync(files);
  async function add(from: number, to: number, more: object = { append: true }) {
    all.forEach((bars, member) => writeFileSync(join(files, `M${member}.csv`), csvOf(bars.slice(from, to))));
    await run('importDataset', { files: [members > 1 ? files : join(files, 'M0.csv')], name: 'bars', ...more });
  }
  await add(0, history, { simulated: true, basket: members > 1 });
  await run('train', { dataset: 'bars', name: 'model', settings: COSTS });
  const start = await secondsOf(() => run('startForward', { model: 'model', name: 'test' }));
  await add(history, history + replayed);
  const catchUp = await secondsOf(() => run('stepForward', { name: 'test' }));

  let next = history + replayed;
  const steps = [];
  while (steps.length < 3) {
    await add(next, ++next);
    steps.push(command(workspace, 'forward', 'step', 'test').seconds);
  }
  const following = await followingOf(workspace, 'test');
  const [delays, work, storing, flushes] = [[], [], [], []];
  for (let bar = 0; bar < LIVE_BARS; bar++) {
    await timed(() => add(next, ++next), [], storing);
    await timed(() => following.decide(), delays, work);
    flushes.push(
      await secondsOf(() => appendFileSync(join(folder, 'line'), JSON.stringify(following.last), { flush: true })),
    );
  }
  if (following.decided !== LIVE_BARS) throw new Error('The bars were not decided.');
  const sizes = [members, history, replayed].map(whole);
  return [
    ...sizes,
    spread(storing),
    spread(delays),
    spread(work),
    spread(flushes),
    inSeconds(Math.min(...steps)),
    inSeconds(start),
    `${whole(replayed / catchUp)} rows/s`,
  ];
}

/** From the mock's answer to the journal, with the dataset saved in between; and the memory after each quarter of the day. */
async function downloadedDay(workspace: string) {
  const exchange = Object.assign(await new MockBinance().start(), { keepsRequests: false });
  const run = (name, request) => perform(name, request, contextOf(workspace, 2));
  await run('download', {
    source: 'binance',
    symbols: ['BTC/USDT'],
    name: 'btc',
    interval: '1m',
    from: '2024-03-01',
    address: exchange.address,
  });
  await run('train', { dataset: 'btc', name: 'model', settings: COSTS });
  await run('startForward', { model: 'model', name: 'test' });
  const following = await followingOf(workspace, 'test');
  const [delays, storing, work, heaps, sizes] = [[], [], [], [], []];
  let answered = 0;
  exchange.onRequest = () => void (answered = performance.now());
  for (let minute = 1; minute <= 1440; minute++) {
    exchange.now += MINUTE_MS;
    await timed(() => following.download(), [], storing);
    await timed(() => following.decide(), [], work);
    delays.push((performance.now() - answered) / 1000);
    await following.report();
    if (minute % 360 > 0) continue;
    collectGarbage();
    heaps.push((process.memoryUsage().heapUsed / 2 ** 20).toFixed(1));
    sizes.push(inMegabytes(process.memoryUsage.rss() / 2 ** 20));
  }
  exchange.close();
  if (following.decided !== 1440) throw new Error('The bars were not decided.');
  console.log(
    `A day of minute bars from a mock exchange: ${spread(delays)}. Of the processor, fetching and storing take ${spread(storing)}, and deciding ${spread(work)}. Heap ${heaps.join(', ')} MB; in all ${sizes.join(', ')}.`,
  );
}

export async function run(folder: string) {
  await downloadedDay(join(folder, 'day'));
  return [
    [
      'Instruments',
      'History',
      'Journal',
      'Append, CPU',
      'Decision',
      'Decision, CPU',
      'A flushed line',
      'forward step',
      'Start',
      'Catching up',
    ],
    await appended(folder, 1, 10_000, 1000),
    await appended(folder, 1, 1_000_000, 100_000),
    await appended(folder, 100, 1000, 200),
  ];
}
