import { describe, expect, test } from 'vitest';
import { formatTime } from '../../../src/contract/time';
import { readPositions } from '../../../src/market/positions-file';
import { write } from './support';

describe('a file of positions', () => {
  test('keeps its order and its microseconds', async () => {
    const file = [
      'time,position',
      '2024-01-01T00:00:00.000001Z,1',
      '2024-01-01T00:00:00.000001Z,-0.125',
      '2024-01-01T00:00:01Z,0',
    ];
    const { time, position } = await readPositions(write(file));
    expect([...time]).toEqual([1704067200000001, 1704067200000001, 1704067201000000]);
    expect([...position]).toEqual([1, -0.125, 0]);
  });

  test('reads the same after a spreadsheet, and on a given clock', async () => {
    const { time, position } = await readPositions(
      write('\ufeffPosition;Time\r\n0,5;13.01.2024 09:00\r\n\r\n-1;13.01.2024 09:01'),
      'Asia/Tokyo',
    );
    expect([...time].map(formatTime)).toEqual(['2024-01-13T00:00:00Z', '2024-01-13T00:01:00Z']);
    expect([...position]).toEqual([0.5, -1]);
  });

  test('loses no row silently', async () => {
    const rows = ['time,position', '2024-01-01,1', '2024-01-02,0', '2024-01-03,1', '2024-01-04,0'];
    await expect(readPositions(write(rows.with(2, '2024-01-02,')))).rejects.toThrow(/line 3: a position must be/);
    await expect(readPositions(write(rows.with(3, 'soon,1')))).rejects.toThrow(/line 4 has no readable time/);
  });
});
