import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/market/random';
import { readDataset } from '../../../src/workspace/datasets';
import { csv, MINUTE_MS, run, walk } from './support';
import { workspace, records, record, add, append, stored } from './versions';

describe('files of trades that share a bar', () => {
  const trades = (...rows: string[]) => ['time,price,amount', ...rows.map((row) => `2024-01-02 ${row}`)];
  const FIRST = trades('09:58:10,99,1', '09:59:10,99,1', '10:00:05,100,1', '10:00:20,105,10');
  const NEXT = trades('10:00:40,100,2', '10:01:10,101,1');

  test('make one bar of it, in either order, and only once', async () => {
    for (const [one, other] of [
      [FIRST, NEXT],
      [NEXT, FIRST],
    ]) {
      await add(one, { interval: '1m' });
      await append(other);
      for (const again of [one, other]) await expect(append(again)).rejects.toThrow(/no bar that it lacks/);
      expect((await stored())[2].slice(1)).toEqual([100, 105, 100, 100, 13]);
      await run('deleteDataset', { dataset: 'd' });
    }
  });

  test('are read as trades, however few', async () => {
    await add(FIRST, { interval: '1m' });
    await append(trades('10:00:30,98,2', '10:00:55,101,1'));
    expect((await stored())[2].slice(1)).toEqual([100, 105, 98, 101, 14]);
  });

  test.each([undefined, '1m'])('are read as trades by a dataset of the first release (%s)', async (interval) => {
    await add(FIRST, { interval });
    const written = JSON.parse(readFileSync(record, 'utf8'));
    delete written.versions[0].reading.found;
    writeFileSync(record, JSON.stringify(written));
    const { last } = await append(trades('10:01:00,98,2', '10:01:30,101,1'));
    expect(last).toMatchObject({ close: 101, volume: interval ? 3 : 1 });
  });

  test.each([undefined, '1m'])('of quotes stay at the mid (%s)', async (interval) => {
    const quotes = (...rows: string[]) => ['time,bid,ask', ...rows.map((row) => `2024-01-02 ${row}`)];
    await add(quotes('09:58:10,99,101', '09:58:15,99,101', '09:59:40,100,102', '09:59:42,99,101'), { interval });
    const { last } = await append(quotes('10:00:10,99,101', '10:00:20,100,101'));
    expect(last.close).toBe(100.5);
  });

  test('are refused where they share a trade', async () => {
    await add(FIRST, { interval: '1m' });
    await expect(append(trades('10:00:20,105,10', '10:00:40,100,2', '10:01:10,101,1'))).rejects.toThrow(/twice/);
  });

  test.each(['trades', 'minutes'])('any cuts of %s give the bars of one import, or a refusal', async (kind) => {
    const rows = walk(90, kind === 'trades' ? 11_000 : MINUTE_MS);
    const sided = rows.map((row, at) => [row.iso, row.close, row.volume, at % 3 ? 'buy' : 'sell'].join());
    const [header, ...lines] = kind === 'trades' ? ['time,price,size,side', ...sided] : csv(rows);
    const options = { interval: kind === 'trades' ? '1m' : '5m' };
    const random = new Random(3);
    const pick = (count: number) => Math.floor(Math.abs(random.normal() * 1e4)) % count;
    let accepted = 0;
    for (let round = 0; round < 25; round++) {
      rmSync(records, { recursive: true, force: true });
      const cuts = [0, 20 + pick(15), 50 + pick(15), 90];
      const slack = round % 2 ? 0 : 8;
      const parts = [0, 1, 2].map((at) => [Math.max(0, cuts[at] - (slack && pick(slack))), cuts[at + 1]]);
      const [first, ...rest] = [...parts.splice(pick(3), 1), ...parts.splice(pick(2), 1), ...parts];
      const file = ([from, to]: number[]) => [header, ...lines.slice(from, to)];
      await add(file(first), options);
      const held = [first];
      for (const part of rest) {
        await append(file(part)).then(
          () => held.push(part),
          (error) => expect([slack, error.message]).toEqual([8, expect.stringContaining('counted twice')]),
        );
      }
      accepted += held.length - 1;
      const union = lines.filter((_, at) => held.some(([from, to]) => at >= from && at < to));
      const whole = await add([header, ...union], { ...options, name: 'whole' });
      expect((await readDataset(workspace, 'd')).hash).toBe(whole.hash);
    }
    expect(accepted).toBeGreaterThan(30);
  });

  test('kept as ticks may come earlier, but not twice', async () => {
    await add(NEXT, { column: ['price=price'] });
    expect((await append(FIRST)).bars).toBe(6);
    await expect(append(trades('10:01:10,101,1', '10:02:00,101,1'))).rejects.toThrow(/twice/);
  });
});
