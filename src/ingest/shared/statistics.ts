// Small summaries of samples, by which import judges what it sees.

export function commonest<Item>(items: Iterable<Item>): { item: Item | undefined; count: number } {
  const counts = new Map<Item, number>();
  let best: { item: Item | undefined; count: number } = { item: undefined, count: 0 };
  for (const item of items) {
    const count = (counts.get(item) ?? 0) + 1;
    counts.set(item, count);
    if (count > best.count) best = { item, count };
  }
  return best;
}

/** The fraction of the items that pass a test; 0 when there are none. */
export function fractionOf<Item>(items: readonly Item[], test: (item: Item, index: number) => boolean): number {
  return items.filter(test).length / (items.length || 1);
}

/** The first index with the lowest score; none where every score is Infinity. */
export const lowest = (indexes: number[], score: (index: number) => number): number | undefined =>
  indexes.filter((index) => score(index) < Infinity).sort((a, b) => score(a) - score(b))[0];

/** Each value less the one before it. */
export const stepsOf = (values: number[]): number[] => values.slice(1).map((value, row) => value - values[row]);

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
