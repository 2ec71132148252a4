import { randomInt } from 'node:crypto';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { COSTS, csvOf, rowsOf, wavyBars } from '../support/forward';
import { temporaryWorkspace } from '../support/workspace';
import { killsFor } from './support';

const { workspace, folder, run, start } = temporaryWorkspace();
const [HISTORY, REPLAYED] = [5000, 100_000];

test("a replay that is killed again and again journals each bar once, with the backtest's decisions and profit", async () => {
  const bars = wavyBars(HISTORY + REPLAYED, { interval: 60_000 });
  async function add(from, to, more) {
    writeFileSync(join(folder, 'bars.csv'), csvOf(bars.slice(from, to)));
    await run('importDataset', { files: [join(folder, 'bars.csv')], name: 'bars', ...more });
  }
  await add(0, HISTORY, { simulated: true });
  await run('train', { dataset: 'bars', name: 'model', settings: COSTS });
  const settings = { trailingStop: '3atr' };
  await run('startForward', { model: 'model', name: 'replay', settings });
  const size = () =>
    statSync(join(workspace, 'forward', 'replay.forward', 'journal.jsonl'), { throwIfNoEntry: false })?.size ?? 0;

  // Each round brings some more bars. The kill comes as the follower starts, decides, writes, or saves its snapshot.
  const kills = killsFor(100);
  const part = Math.ceil(REPLAYED / kills);
  let unfinished = 0;
  for (let round = 0; round < kills; round++) {
    await add(HISTORY + round * part, HISTORY + (round + 1) * part, { append: true });
    const [{ child, ended }, before] = [start(['forward', 'run', 'replay']), size()];
    while (round % 4 > 0 && size() === before && child.exitCode === null) await setTimeout(1);
    await setTimeout(round % 4 > 0 ? randomInt(20) : randomInt(100, 500));
    child.kill('SIGKILL');
    expect(await ended).toMatchObject({ status: null, stderr: '' });
    unfinished += Number((await run('showForward', { name: 'replay' })).bars < Math.min(REPLAYED, (round + 1) * part));
  }
  expect(unfinished).toBeGreaterThan(kills / 4);

  const { netProfit, trades } = await run('stepForward', { name: 'replay' });
  const rows = rowsOf(await run('forwardJournal', { name: 'replay' }));
  const signals = await run('signals', { model: 'model', dataset: 'bars', settings });
  expect(rows).toHaveLength(REPLAYED);
  const differs = ({ time, position }, row) =>
    time !== signals.time[HISTORY + row] || position !== signals.position[HISTORY + row];
  expect(rows.filter(differs)).toEqual([]);
  const from = new Date(bars[HISTORY][0]).toISOString();
  const { metrics } = await run('backtest', { model: 'model', dataset: 'bars', from, settings });
  expect([netProfit, trades]).toEqual([expect.closeTo(metrics.netProfit, 4), metrics.trades]);
  expect(trades).toBeGreaterThan(1000);
}, 1_200_000);
