import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { INSTRUMENT_PRESETS } from '../../../src/contract/instrument';
import { readDataset } from '../../../src/workspace/datasets';
import { csv, run, write } from './support';
import { workspace, record, add, append, replace, edit, days, hours, withSplit } from './versions';

describe('terms', () => {
  test('a backtest says when flat by the close came too late', async () => {
    await add(csv(hours.slice(0, 72).filter(({ D, h }) => D !== '02' || Number(h) < 12)));
    const request = { dataset: 'd', positions: write(['time,position', `${hours[0].iso},1`]) };
    expect((await run('backtest', request)).warnings).toEqual([]);
    await edit({ flatByClose: 'yes' });
    expect((await run('backtest', request)).warnings).toEqual([
      expect.stringMatching(/^Flat by the close missed 1 position, .* 2024-01-03T00:00:00Z/),
    ]);
  });

  test("a preset's costs are assumed until stated or confirmed, and never replace a stated one", async () => {
    expect((await add(csv(days), { instrument: 'crypto' })).instrument.assumed).toEqual([
      'rate',
      'slippage',
      'carryShort',
    ]);
    expect((await edit({ cost: ['rate=0.001'] })).instrument.assumed).toEqual(['slippage', 'carryShort']);
    expect((await edit({ instrument: 'fx' })).instrument).toMatchObject({
      costs: { ...INSTRUMENT_PRESETS.fx.costs, rate: 0.001 },
      assumed: ['slippage', 'carryLong', 'carryShort'],
    });
    expect((await edit({ confirmCosts: true })).instrument.assumed).toBeUndefined();
    expect((await readDataset(workspace, 'd')).instrument.assumed).toBeUndefined();
  });

  test("in format 1, costs that are exactly a preset's are assumed", async () => {
    const { instrument } = await add(csv(days), { instrument: 'crypto' });
    const { versions } = JSON.parse(readFileSync(record, 'utf8'));
    for (const [rate, assumed] of [
      [0.001, instrument.assumed],
      [0.002, undefined],
    ] as const) {
      const old = { ...instrument, costs: { ...instrument.costs, rate }, assumed: undefined };
      writeFileSync(record, JSON.stringify({ format: 1, versions: [{ ...versions[0], instrument: old }] }));
      expect((await readDataset(workspace, 'd')).instrument.assumed).toEqual(assumed);
    }
  });

  test('confirming does not bring back an assumed fee that a stated one replaced', async () => {
    await add(csv(days), { instrument: 'crypto' });
    const { instrument } = await edit({ cost: ['perUnit=0.5'], confirmCosts: true });
    expect(instrument.costs).toEqual({ perUnit: 0.5, slippage: 0.0001, carryShort: 0.1 });
  });

  test('an edit that changes nothing is not recorded', async () => {
    await add(csv(days));
    await edit({ cost: ['rate=0.002'] });
    expect((await edit({ cost: ['rate=0.002', 'perUnit='], flatByClose: 'no' })).earlierTerms).toHaveLength(1);
  });

  test('a simulated market stays so until the user says otherwise', async () => {
    await add(csv(days.slice(0, 200)), { simulated: true });
    expect((await append(csv(days.slice(200, 300)))).simulated).toBe(true);
    expect((await edit({ simulated: 'no' })).simulated).toBe(false);
    await expect(append(csv(days.slice(300)), { simulated: true })).rejects.toThrow(/not marked as simulated/);
  });

  test('a daily bar is named by its trading date', async () => {
    const weekdays = withSplit.filter(({ ms }) => new Date(ms).getUTCDay() % 6);
    await add(csv(weekdays).map((line) => line.replace('Z', '+09:00')));
    const { adjustments, realJumps } = await edit({ split: ['2024-05-30=4:1'], drop: ['2024-02-01'] });
    expect(adjustments).toMatchObject([{ time: '2024-05-29T15:00:00Z', confirmed: true }]);
    expect(realJumps).toEqual(['2024-01-31T15:00:00Z']);
  });

  test('a dropped jump is a real move, and is not proposed again', async () => {
    const [{ time }] = (await add(csv(withSplit.slice(100, 300)))).adjustments;
    const real = { adjustments: [], realJumps: [time] };
    expect(await edit({ drop: ['all'] })).toMatchObject(real);
    expect(await append(csv(withSplit))).toMatchObject(real);
    expect(await replace(csv(withSplit))).toMatchObject(real);
    const changed = await edit({ split: [`${time.slice(0, 10)}=4:1`], drop: ['2024-02-01'] });
    expect(changed).toMatchObject({ adjustments: [{ time, confirmed: true }], realJumps: ['2024-02-01T00:00:00Z'] });
  });
});
