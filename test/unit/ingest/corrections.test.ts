// Correcting a dataset's zone, questioning a roll, and previewing an append.
import { describe, expect, test } from 'vitest';
import { movesOf, spanAfterMoves } from '../../../src/contract/clock-moves';
import { furtherSplit } from '../../../src/training/further-split';
import { readBars } from '../../../src/workspace/bar-files';
import { logScannedRule, scannedFor } from '../../../src/workspace/scanned-rules';
import { readDataset } from '../../../src/workspace/datasets';
import { context, csv, DAY_MS, HEADER, HOUR_MS, MINUTE_MS, type Row, run, walk, write } from './support';

const local = (rows: Row[]) => [HEADER, ...rows.map((row) => [row.iso.slice(0, 16), ...row.ohlcv].join())];
const importRows = (name: string, lines: string[], more = {}) =>
  run('importDataset', { name, files: [write(lines)], ...more });
const rezone = (dataset: string, zone: string, more = {}) => run('rezoneDataset', { dataset, zone, ...more });

describe('a corrected zone', () => {
  // Across the start of daylight saving, on a Sunday.
  const weekdays = walk(24 * 20, HOUR_MS, Date.UTC(2024, 2, 1)).filter(({ ms }) => new Date(ms).getUTCDay() > 0);

  test.each([{}, { stamp: 'close' }, { interval: '4h' }])(
    'gives the bars that an import in that zone gives: %j',
    async (flags) => {
      await importRows('wrong', local(weekdays), { ...flags, force: true, zone: 'UTC' });
      const right = await importRows('right', local(weekdays), { ...flags, force: true, zone: 'America/New_York' });
      const moved = await rezone('wrong', 'new york');
      expect([moved.hash, moved.instrument, moved.reading]).toEqual([right.hash, right.instrument, right.reading]);
      expect(moved.notes[0]).toContain('by +4 to +5 h');
      for (const dataset of ['wrong', 'right']) await run('deleteDataset', { dataset });
    },
  );

  test('takes its jumps along, is how later files are read, and can be undone', async () => {
    const before = await importRows('grown', local(weekdays.slice(0, 200)));
    await run('editDataset', { dataset: 'grown', roll: ['2024-03-05T10:00'] });
    expect((await rezone('grown', 'UTC+3')).adjustments).toMatchObject([{ time: '2024-03-05T07:00:00Z' }]);
    const grown = await importRows('grown', local(weekdays.slice(190)), { append: true });
    expect([grown.bars, grown.last.time]).toEqual([weekdays.length, '2024-03-20T20:00:00Z']);
    await run('undoDataset', { dataset: 'grown' });
    expect((await run('undoDataset', { dataset: 'grown' })).hash).toBe(before.hash);
  });

  test('is refused where it would put a bar in the wrong place', async () => {
    const refusal = async (lines: string[], zone: string, flags = {}) => {
      const { name } = await importRows('refused', lines, flags);
      const error = await rezone(name, zone).catch((error) => error);
      await run('deleteDataset', { dataset: name });
      return error.message;
    };
    expect(await refusal(csv(weekdays), 'UTC+3')).toContain('its files say when they are');
    expect(await refusal(local(walk(50, DAY_MS)), 'UTC+3')).toContain('trading dates');
    expect(await refusal(local(walk(400, HOUR_MS, Date.UTC(2024, 2, 1))), 'ET')).toContain(
      '02:00:00, which clocks in America/New_York skipped',
    );
    expect(await refusal(local(weekdays), 'UTC+3', { interval: '4h', instrument: 'fx', zone: 'UTC' })).toContain(
      'cut at other places',
    );
  });

  test('is refused after an append that named its own zone, whatever came before and after', async () => {
    await importRows('mixed', local(weekdays.slice(0, 100)));
    await rezone('mixed', 'UTC+3');
    await importRows('mixed', csv(weekdays.slice(100, 150)), { append: true });
    await importRows('mixed', local(weekdays.slice(160, 200)), { append: true });
    await expect(rezone('mixed', 'UTC+2')).rejects.toMatchObject({ reason: { fields: { reason: 'mixed' } } });
  });

  test('moves every member of a basket, or one', async () => {
    const files = ['AAA', 'BBB'].map((symbol, seed) =>
      write(local(walk(200, HOUR_MS, undefined, seed + 1)), `${symbol}.csv`),
    );
    await run('importDataset', { name: 'pair', files, basket: true });
    const firsts = ({ members }) => members.map(({ first }) => first.time.slice(8, 13));
    expect(firsts(await rezone('pair', 'UTC-2'))).toEqual(['01T02', '01T02']);
    const one = await rezone('pair', 'UTC-5', { symbol: 'BBB' });
    expect(firsts(one)).toEqual(['01T02', '01T05']);

    // What was seen between two like corrections moves with the second.
    const span = { from: '2024-01-01T00:00:00Z', to: '2024-01-02T00:00:00Z' };
    const both = await rezone('pair', 'UTC-5', { symbol: 'AAA' });
    expect(spanAfterMoves(span, { moves: movesOf(one) }, both).to).toBe('2024-01-02T03:00:00Z');
    expect(spanAfterMoves(span, {}, both).to).toBe('2024-01-02T05:00:00Z');
  });

  test.each([
    ['rezone', 1],
    ['import', 2],
  ])('leaves what a model or a scan saw in sample, after %s', async (how, seed) => {
    const [name, lines] = [`seen-${how}`, local(walk(3000, MINUTE_MS, undefined, seed))];
    const recipe = { dataset: name, preset: 'rrl', settings: { epochs: 5 } };
    await importRows(name, lines);
    const model = await run('train', { ...recipe, name });
    await logScannedRule(context.workspace, await readDataset(context.workspace, name), 'sign(return1)', model.seen);
    const source = { kind: 'model', model: name } as const;
    const stored = await run('inspect', { source });

    const moved = await (how === 'rezone'
      ? rezone(name, 'UTC-5')
      : importRows(name, lines, { force: true, zone: 'UTC-5' }));
    expect(moved.models).toEqual([name]);
    const opened = await run('inspect', { source });
    expect(opened.ranges).toEqual(stored.ranges);
    expect(opened.warnings.join()).toContain('its zone corrected from UTC to -05:00');

    // Its last 300 bars of validation are now after the dates that it stored.
    const unseenBy = async (model: string) =>
      (await run('inspect', { source: { kind: 'model', model, dataset: name } })).ranges.at(-1);
    const range = await unseenBy(name);
    expect(range.start).toBe(model.ranges.test.start);
    const scanned = await scannedFor(context.workspace, await readDataset(context.workspace, name), 'sign(return1)');
    expect(scanned.to).toBe(range.from);
    const further = run('planTraining', { dataset: name, fromModel: name, settings: { split: '0.6,0.15,0.25' } });
    await expect(further).rejects.toMatchObject({ reason: { code: 'parent-has-seen' } });
    const today = await readDataset(context.workspace, name);
    const { time } = await readBars(context.workspace, today);
    expect(time.at(-1) / 1000).toBeGreaterThan(Date.parse(model.ranges.test.to));
    expect(furtherSplit(model, today, time)).toEqual({ notes: [] });

    // A model of the moved bars loses none of its own test range, nor on later bars.
    const fresh = await run('train', { ...recipe, name: `${name}-fresh` });
    await importRows(name, local(walk(3100, MINUTE_MS, undefined, seed)), { append: true });
    expect((await unseenBy(fresh.name)).start).toBe(fresh.ranges.test.start);
  });
});

test('a roll that the prices contradict is refused, and one that they do not show is questioned', async () => {
  const rows = walk(200, DAY_MS).map((row, at) => ({
    ...row,
    ohlcv: row.ohlcv.map((value) => value * (at < 100 ? 1 : 1.02)),
  }));
  await importRows('future', csv(rows));
  const roll = (text: string, force = false) => run('editDataset', { dataset: 'future', roll: [text], force });
  expect((await roll('2024/4/10=+2%')).doubts).toBeUndefined();
  await expect(roll('2024-02-10=1,05')).rejects.toThrow(/does not show that roll.* a move of -4\.\d\d%/);
  expect((await roll('2024-02-10=1,05', true)).adjustments).toMatchObject([{ ratio: 1.05 }, { ratio: 1.02 }]);
  expect((await roll('2024-03-01')).doubts).toEqual([expect.stringContaining('which is an ordinary gap')]);
});

test('the preview of an append shows the join, or the refusal, and saves nothing', async () => {
  const rows = walk(9000, MINUTE_MS);
  const { hash } = await importRows('joined', csv(rows.slice(0, 8000)));
  const preview = (some: Row[]) => run('previewJoin', { name: 'joined', files: [write(csv(some))] });
  const { join } = await preview(rows);
  expect(join.rows.map(({ close, isNew }) => [close, isNew])).toEqual(
    rows.slice(7997, 8003).map(({ close }, at) => [close, at >= 3]),
  );
  expect(join.notes[0]).toContain('1,000 bars after');
  expect((await preview(rows.slice(0, 100))).problem).toContain('nothing newer');
  expect((await readDataset(context.workspace, 'joined')).hash).toBe(hash);
});
