import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { barsPath } from '../../../src/workspace/bar-files';
import { csv, DAY_MS, HOUR_MS, run, walk } from './support';
import {
  workspace,
  record,
  add,
  append,
  replace,
  edit,
  undo,
  market,
  priced,
  days,
  hours,
  withSplit,
} from './versions';

describe('a forced import', () => {
  async function settled() {
    await add(csv(withSplit.slice(0, 300)));
    return edit({ confirm: ['all'], cost: ['rate=0.002'], multiplier: 5, drop: ['2024-02-01'] });
  }

  test('of the same instrument keeps what the user settled', async () => {
    const { instrument, adjustments, realJumps, earlierTerms } = await settled();
    for (const rows of [withSplit.slice(0, 300), withSplit])
      expect(await replace(csv(rows))).toMatchObject({ instrument, adjustments, realJumps, earlierTerms });
    expect((await run('showDataset', { dataset: 'd' })).versions).toBe(2);
  });

  test('of restated prices keeps the costs, and does not adjust for the split twice', async () => {
    const { instrument } = await settled();
    expect(await replace(csv(days))).toMatchObject({ instrument, adjustments: [] });
  });

  test('reads the files on the clock that the kept hours rest on', async () => {
    const naive = csv(hours).map((line) => line.replace('Z', ''));
    const { hash, instrument } = await add(naive, { instrument: 'us-shares' });
    expect(await replace(naive)).toMatchObject({ hash, instrument });
  });

  test('cuts and stamps the bars as before', async () => {
    const { hash } = await add(csv(hours), { instrument: 'fx', interval: '1d', stamp: 'close' });
    expect((await replace(csv(hours), { interval: '1d' })).hash).toBe(hash);
    const opening = await add(csv(hours), { name: 'opening' });
    const closing = csv(walk(1000, HOUR_MS, hours[1].ms));
    await add(closing, { name: 'closing', stamp: 'close' });
    for (const file of [closing, csv(hours)])
      expect((await replace(file, { name: 'closing' })).hash).toBe(opening.hash);
  });

  test('on a corrected clock takes a confirmed split along', async () => {
    const naive = csv(priced(hours, (price, index) => price * (index < 500 ? 2 : 1))).map((line) =>
      line.replace('Z', ''),
    );
    await add(naive);
    await edit({ split: [`${hours[500].iso}=2:1`] });
    await replace(naive, { zone: 'Asia/Tokyo' });
    expect([...(await market()).bars.close]).toEqual(hours.map(({ close }) => close));
  });

  test('with the same first and last bars asks again about a roll whose size was corrected', async () => {
    const rolled = (ratio: number) =>
      csv(priced(days, (price, index) => (index > 0 && index < 150 ? price / ratio : price)));
    await add(rolled(1.1));
    const [roll] = (await edit({ roll: [days[150].iso] })).adjustments;
    const { adjustments } = await replace(rolled(1.13));
    expect(roll).toMatchObject({ confirmed: true, ratio: expect.closeTo(1.1, 2) });
    expect(adjustments).toMatchObject([{ time: roll.time, confirmed: false, ratio: expect.closeTo(1.13, 2) }]);
  });

  test('of another instrument keeps nothing, says so, and is undone whole', async () => {
    const before = await settled();
    const other = await replace(csv(priced(walk(300, DAY_MS, undefined, 9), (price) => price / 40)));
    expect([other.instrument.costs, other.adjustments]).toEqual([{}, []]);
    expect(other.notes.join()).toContain('another instrument');
    expect(await undo()).toEqual(before);
  });

  test('of the same bars under other terms remembers the old ones, and is undone', async () => {
    const { instrument } = await settled();
    const forced = await replace(csv(withSplit.slice(0, 300)), { instrument: 'crypto' });
    expect(forced.instrument).toMatchObject({ multiplier: 1, costs: { rate: 0.002, slippage: 0.0001 } });
    const restored = await undo();
    expect(restored.instrument).toEqual(instrument);
    expect(restored.earlierTerms.slice(1).map((terms) => terms.instrument)).toEqual([instrument, forced.instrument]);
  });

  test('is refused over a newer format', async () => {
    await add(csv(days));
    const text = readFileSync(record, 'utf8').replace('"format": 2', '"format": 4');
    writeFileSync(record, text);
    await expect(replace(csv(days))).rejects.toThrow(/Update Holdout/);
    expect(readFileSync(record, 'utf8')).toBe(text);
  });

  test.each([
    ['cut short', (text: string) => text.slice(0, -40)],
    ['with a bad field', (text: string) => text.replace(/"bars": \d+/, '"bars": "many"')],
  ])('over a record %s keeps what it can, and a copy', async (_, harm) => {
    await settled();
    const { instrument, adjustments } = await append(csv(withSplit.slice(300)));
    const text = harm(readFileSync(record, 'utf8'));
    writeFileSync(record, text);
    const mended = await replace(csv(withSplit));
    expect(mended).toMatchObject({ instrument, adjustments });
    expect(readFileSync(/A copy is at (.*)\.$/.exec(mended.notes.at(-1))[1], 'utf8')).toBe(text);
  });

  test('leaves a damaged record the bars that it shares with a deleted dataset', async () => {
    const { hash } = await add(csv(days));
    await add(csv(days), { name: 'twin' });
    writeFileSync(record, readFileSync(record, 'utf8').slice(0, 300));
    await run('deleteDataset', { dataset: 'twin' });
    expect(existsSync(barsPath(workspace, hash))).toBe(true);
  });
});
