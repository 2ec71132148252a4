// Finds the datasets that formulas name in of(). `loadMarket` then reads them.
import type { Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { linkedDataset } from '../contract/identity';
import { hasKnownClose, isSeries, type Join, joinedIn } from '../contract/joins';
import { isDaily } from '../contract/trading-dates';
import { compileFormula, scopeOf, settleFormula } from '../features/formula/compile';
import { allVersions, readDataset } from './datasets';
import { marketKey } from './markets';
import { hashOf } from './hash';
import type { Store } from './store';

function joinOf(own: Dataset, alias: string, other: Dataset, formulas: string[]): Join {
  const { name, hash, importedAt, instrument, adjustments, reading, columns, last } = other;
  const pair = [own, other];
  const isLate = hash !== own.hash && !isSeries(other) && pair.some((one) => isDaily(one) && !hasKnownClose(one));
  const key = hashOf([marketKey(other), instrument.daysPerYear, reading?.stamp, reading?.found]);
  const link = { name, hash, importedAt };
  return { alias, ...link, key, instrument, adjustments, reading, columns, until: last.time, isLate, formulas };
}

/** The formulas that some columns hold, by the name that they give their dataset. */
function formulasByAlias(columns: string[]): Map<string, string[]> {
  const byAlias = new Map<string, string[]>();
  for (const joined of [...new Set(columns)].sort().map(joinedIn)) {
    if (joined) byAlias.set(joined.dataset, [...(byAlias.get(joined.dataset) ?? []), joined.formula]);
  }
  return byAlias;
}

/**
 * A dataset with the joins that newly typed formulas need, each to the dataset that has the name today.
 * @param items formulas, or items of the setting `features`
 */
export async function withJoins(workspace: Store, dataset: Dataset, items: string[]): Promise<Dataset> {
  const formulas = items.filter((item) => /(?<![\w.])of\s*\(/.test(item) && !dataset.columns.includes(item));
  if (formulas.length === 0) return dataset;
  const byName = new Map((await allVersions(workspace)).map(([newest]) => [newest.name, newest]));
  const scope = { ...scopeOf(dataset), datasets: new Map([...byName].map(([name, other]) => [name, scopeOf(other)])) };
  const columns = formulas.flatMap((formula) => compileFormula(settleFormula(formula, scope)).columns);
  const joins = [...formulasByAlias(columns)].map(([alias, own]) =>
    joinOf(dataset, alias, byName.get(alias) as Dataset, own),
  );
  return { ...dataset, joins };
}

export const readWithJoins = async (workspace: Store, name: string, items: string[]): Promise<Dataset> =>
  withJoins(workspace, await readDataset(workspace, name), items);

/**
 * A dataset with the joins of a stored model, each to the newest version of the dataset that it was made on, whatever
 * that is called now. If that is gone, one that has its name stands in.
 * @param columns those that the model reads
 */
export async function withNewestJoins(
  workspace: Store,
  dataset: Dataset,
  columns: string[],
  recorded: Join[] = [],
): Promise<Dataset> {
  const needed = [...formulasByAlias(columns)];
  if (needed.length === 0) return { ...dataset, joins: undefined };
  const histories = await allVersions(workspace);
  const joins = needed.map(([alias, formulas]): Join => {
    const { name = alias, hash, importedAt } = recorded.find((join) => join.alias === alias) ?? {};
    const holding = histories.filter((versions) => versions.some((version) => version.hash === hash));
    const linked = linkedDataset(
      holding.map(([newest]) => newest),
      { name, importedAt },
    );
    const versions = histories.find(([newest]) => newest.name === (linked?.name ?? name));
    if (!versions) throw new UserError('joined-dataset-missing', { name });
    for (const formula of formulas) compileFormula(formula, scopeOf(versions[0]));
    const since = versions.findIndex((version) => version.hash === hash);
    const isReplaced = since < 0 || versions.slice(0, since).some(({ appended }) => !appended);
    return { ...joinOf(dataset, alias, versions[0], formulas), ...(isReplaced && { isReplaced }) };
  });
  return { ...dataset, joins };
}

/** What these features rest on beside `marketKey`. on() goes by the days in a year to tell whether weekends are traded. */
export function formulasKey(dataset: Pick<Dataset, 'joins' | 'instrument'>, features: string[]): unknown[] {
  const usesSchedule = features.some((feature) => /\bon\s*\(/.test(feature));
  return [...joinsKey(dataset), ...(usesSchedule ? [dataset.instrument.daysPerYear] : [])];
}

/** Changes whenever `loadMarket` would give other joined columns. It is empty with no joins, and holds no name that can change. */
export const joinsKey = ({ joins = [], instrument }: Pick<Dataset, 'joins' | 'instrument'>): unknown[] =>
  joins.map(({ alias, key, formulas }) => [alias, key, formulas, instrument.daysPerYear]);
