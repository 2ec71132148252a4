// How the user has narrowed and ordered a table.

export interface Listing {
  search: string;
  /** A column's key; null for the order that the rows came in. */
  sortBy: string | null;
  descending: boolean;
}

export const newListing = (): Listing => ({ search: '', sortBy: null, descending: false });

/** The rows that have every word of the search somewhere in their texts. */
export function matching<Row>(rows: Row[], { search }: Listing, textsOf: (row: Row) => (string | undefined)[]): Row[] {
  const words = search.toLowerCase().match(/\S+/g);
  if (!words) return rows;
  return rows.filter((row) => {
    const text = textsOf(row).join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export type SortKey = string | number | null | undefined;

const byWords = new Intl.Collator('en', { numeric: true }).compare;

/** A row that lacks the key comes last either way. */
export function sortedBy<Row>(rows: Row[], keyOf: (row: Row) => SortKey, descending: boolean): Row[] {
  const sign = descending ? -1 : 1;
  const compare = (a: string | number | null, b: string | number | null): number => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === 'number' && typeof b === 'number' ? a - b : byWords(`${a}`, `${b}`));
  };
  const keyed = rows.map((row) => ({ row, key: keyOf(row) ?? null }));
  return keyed.sort((a, b) => compare(a.key, b.key)).map(({ row }) => row);
}
