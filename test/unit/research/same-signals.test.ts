import { expect, test } from 'vitest';
import { likeness, sampleOf } from '../../../src/research/same-signals';

const time = Float64Array.from({ length: 1000 }, (_, row) => row);
const slow = time.map((row) => (Math.floor(row / 100) % 2 ? 1 : -1));
const likenessOn = (end: number, positions = slow) =>
  likeness(sampleOf(time, slow), time, positions, { start: 0, end });

test("a slow model's signals are known in a file that holds only five of their changes", () => {
  expect(likenessOn(550).plain).toBeCloseTo(1, 9);
  expect(
    likenessOn(
      550,
      slow.map((position) => -position),
    ),
  ).toEqual({
    plain: expect.closeTo(-1, 9),
    edited: expect.closeTo(1, 9),
  });
});

test('so few changes prove nothing unless they agree exactly, and three prove nothing at all', () => {
  const late = slow.map((_, row) => slow[Math.max(0, row - 10)]);
  for (const found of [likenessOn(550, late), likenessOn(350)]) expect(found).toEqual({ plain: 0, edited: 0 });
});
