import { expect, test } from 'vitest';
import { linkedDataset, renamingBetween } from '../../src/contract/identity';
import { formatTime, HOUR } from '../../src/contract/time';
import { intervalEnds } from '../../src/presentation/format';
import { furtherSplit } from '../../src/training/further-split';

test('a link means the import that it was made on, whichever has its name now', () => {
  const [first, second] = ['2024-01-01T00:00:00Z', '2024-03-01T00:00:00Z'];
  const holders = [
    { name: 'btc', importedAt: second },
    { name: 'renamed', importedAt: first },
  ];
  expect(linkedDataset(holders, { name: 'btc', importedAt: first }).name).toBe('renamed');
  // A link of the first release knows only when it was made.
  expect(linkedDataset(holders, { name: 'btc' }, '2024-02-01T00:00:00Z').name).toBe('renamed');
  expect(linkedDataset(holders, { name: 'btc' }, '2024-04-01T00:00:00Z').name).toBe('btc');
  // In another workspace, every import is later and has another time.
  expect(linkedDataset(holders, { name: 'renamed', importedAt: '2020-01-01T00:00:00Z' }).name).toBe('renamed');
});

test('a name follows its item through a swap, and never goes to a duplicate or a stranger', () => {
  const listing = (ids: object) => Object.entries(ids).map(([name, id]) => ({ name, id }));
  const renamed = renamingBetween(
    listing({ a: 1, b: 2, copy: 3, c: 3, gone: 4 }),
    listing({ a: 2, b: 1, copy: 3, d: 3, gone: 5, fresh: 6 }),
    ({ id }) => `${id}`,
  );
  expect(['a', 'b', 'copy', 'c', 'gone', 'fresh'].map(renamed)).toEqual(['b', 'a', 'copy', 'd', null, 'fresh']);
});

test('training further reaches the new bars, or says that it does not', () => {
  const parent = { dataset: { hash: 'first' }, ranges: { test: { to: formatTime(1000 * HOUR) } } };
  const grownTo = (bars: number) =>
    furtherSplit(
      parent,
      { hash: 'grown' },
      Float64Array.from({ length: bars }, (_, bar) => bar * HOUR),
    );
  expect(grownTo(1000)).toEqual({ notes: [] });
  expect(grownTo(1009)).toMatchObject({ notes: [{ code: 'too-few-new-bars' }] });
  expect(grownTo(1009).split).toBeUndefined();
  expect(grownTo(1100).split).toBe('1060,20,20');
});

test("an interval's end that rules out a threshold is never shown as equal to it", () => {
  expect(intervalEnds({ low: -0.301, high: 0.499 })).toEqual(['−0.31', '0.49']);
});
