// A name can be changed, or given to something else. These say which stored item a link means.

/** What a model, a run, a study or a join records of its dataset. Those of the first release have no `importedAt`. */
export interface DatasetLink {
  name: string;
  hash: string;
  importedAt?: string;
}

/**
 * Of the datasets that hold a link's bars, the one that it was made on: one file may have been imported twice.
 * @param madeAt when the link was made, which rules out every later import
 */
export function linkedDataset<Holder extends Omit<DatasetLink, 'hash'>>(
  holders: Holder[],
  link: Partial<DatasetLink>,
  madeAt?: string,
): Holder | undefined {
  const same = holders.filter(({ importedAt }) => link.importedAt && importedAt === link.importedAt);
  const older = holders.filter(({ importedAt = '' }) => madeAt && Date.parse(importedAt) <= Date.parse(madeAt));
  const likely = [same, older, holders].find((some) => some.length > 0) ?? [];
  return likely.find(({ name }) => name === link.name) ?? likely.at(0);
}

/** It outlasts a rename, and an edit of the notes. A duplicate has the same. */
export const modelIdentity = ({ weightsHash, createdAt }: { weightsHash: string; createdAt: string }): string =>
  `${createdAt} ${weightsHash}`;

/** Gives an item's name of today for the one that it had, or null if it is gone. */
export type Renaming = (name: string) => string | null;

/** What became of each name between two listings. A name that the first did not have stays as it is. */
export function renamingBetween<Item extends { name: string }>(
  before: Item[],
  after: Item[],
  identityOf: (item: Item) => string | undefined,
): Renaming {
  const byName = (items: Item[]) => new Map(items.map((item) => [item.name, identityOf(item)]));
  const [was, now] = [byName(before), byName(after)];
  return (name) => {
    const identity = was.get(name);
    if (identity === undefined || now.get(name) === identity) return name;
    // A duplicate that was there already is not where it went.
    return [...now].find(([other, own]) => own === identity && was.get(other) !== identity)?.[0] ?? null;
  };
}
