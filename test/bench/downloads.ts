// What it costs to keep a download up to date, against a mock exchange in this process.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { updateDownload } from '../../src/ingest/download/update';
import { collectGarbage } from '../../src/market/runtime';
import { perform } from '../../src/operations/perform';
import { MINUTE_MS, MockMarket } from '../support/sources/exchange';
import { MockBinance } from '../support/sources/exchanges';

const CASES = [
  { members: 1, bars: 10_000, updates: 1440 },
  { members: 1, bars: 1_000_000, updates: 16 },
  { members: 100, bars: 10_000, updates: 8 },
];

async function cpuMs(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const medianAndWorst = (times: number[]): string =>
  [times.sort((a, b) => a - b)[times.length >> 1], times.at(-1)].map((ms) => ms.toFixed(0)).join(' / ');

export async function run(folder: string) {
  const heapMb = (): string => (collectGarbage(), (process.memoryUsage().heapUsed / 1e6).toFixed(1));
  const rows = [['Members', 'Bars', 'Updates', 'New bar, CPU ms', 'Nothing new', 'Heap MB, midway / end', 'Files']];
  for (const { members, bars, updates } of CASES) {
    const [mock, workspace] = [await new MockBinance().start(), join(folder, `${members}-${bars}`)];
    const listedAt = mock.now - bars * MINUTE_MS;
    mock.keepsRequests = false;
    mock.markets = Array.from({ length: members }, (_, at) =>
      Object.assign(new MockMarket(`C${at}`, 'USDT'), { listedAt }),
    );
    const symbols = mock.markets.map(({ base }) => `${base}/USDT`);
    const from = new Date(listedAt).toISOString();
    const request = { source: 'binance', symbols, name: 'feed', interval: '1m', from, address: mock.address };
    await perform('download', request, { workspace, threads: 1, report() {}, signal: new AbortController().signal });

    const [busy, idle, heaps] = [[], [], []];
    for (let update = 1; update <= updates; update++) {
      mock.now += MINUTE_MS;
      busy.push(await cpuMs(() => updateDownload(workspace, 'feed')));
      if (update <= 8) idle.push(await cpuMs(() => updateDownload(workspace, 'feed')));
      if (update % (updates / 2) === 0) heaps.push(heapMb());
    }
    const files = readdirSync(join(workspace, 'datasets', 'bars')).length;
    rows.push(
      [members, bars, updates, medianAndWorst(busy), medianAndWorst(idle), heaps.join(' / '), files].map(String),
    );
    mock.close();
  }
  return rows;
}
