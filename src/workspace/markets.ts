// A stored dataset as a market: its bars adjusted, with their rules, quotes, funding and joined columns.
import type { Dataset } from '../contract/datasets';
import { hasCode, UserError } from '../contract/errors';
import { isSeries, type Join, joinedName } from '../contract/joins';
import { adjust } from '../market/adjust';
import { basketOf } from '../market/basket';
import { type Market, seriesAsPrices, type WrittenBars } from '../market/bars';
import { rowsAsOf, type Timed } from '../market/closing-times';
import { type FundingRates, layFunding } from '../market/funding';
import { readQuotes } from '../market/quotes';
import { barRules } from '../market/rules';
import { dateShiftOn } from '../market/trading-dates';
import { readBars, readingMany } from './bar-files';
import { datasetForModel } from './datasets';
import { readFunding } from './funding';
import { hashOf } from './hash';
import type { Store } from './store';

/**
 * @param written all of its bars, or its latest
 * @param rates its funding over those bars, if the caller has it
 */
export async function marketOf(
  workspace: Store,
  dataset: Dataset,
  written: WrittenBars,
  rates?: FundingRates,
): Promise<Market> {
  const { interval, instrument, adjustments } = dataset;
  const [rules, dateShift] = [barRules(written, dataset), dateShiftOn(written.time, dataset)];
  const adjusted = adjust(written, adjustments);
  const quotes = readQuotes(written, dataset, adjusted.adjustment)?.quotes;
  const funding =
    instrument.funding &&
    layFunding(written.time, interval, rates ?? (await readFunding(workspace, instrument.funding)));
  return { ...adjusted, rules, quotes, funding, interval, dateShift, instrument };
}

/** The columns that a join adds to a dataset's bars. */
async function joinedColumns(workspace: Store, own: Timed, join: Join): Promise<[string, Float64Array][]> {
  const { alias, name, instrument, adjustments, reading, formulas } = join;
  const version = await datasetForModel(workspace, join).catch((error) => {
    throw hasCode(error, 'training-bars-missing') ? new UserError('joined-dataset-missing', { name }) : error;
  });
  const dataset = { ...version, instrument, adjustments, reading };
  const market = await loadForFormulas(workspace, dataset);
  // Loaded on first use, since most commands join nothing.
  const { formulaValues, valuesAt } = await import('../features/formula/values');
  const rows = rowsAsOf(own, { dataset, market });
  return formulaValues(market, formulas, 'continuous').map((values, index) => [
    joinedName({ dataset: alias, formula: formulas[index] }),
    valuesAt(values, rows),
  ]);
}

/** With a column for each formula of its joins. In a series, the first column stands for the prices. */
export async function loadForFormulas(workspace: Store, dataset: Dataset): Promise<Market> {
  if (dataset.members) return readingMany(() => loadBasket(workspace, dataset), workspace);
  const market = await marketOf(workspace, dataset, await readBars(workspace, dataset));
  const columns = new Map(market.bars.columns);
  for (const join of dataset.joins ?? []) {
    for (const [name, values] of await joinedColumns(workspace, { dataset, market }, join)) columns.set(name, values);
  }
  return { ...market, bars: { ...(isSeries(dataset) ? seriesAsPrices(market.bars) : market.bars), columns } };
}

async function loadBasket(workspace: Store, { members = [], joins, instrument }: Dataset): Promise<Market> {
  const loaded = [];
  for (const dataset of members) loaded.push({ dataset, market: await loadMarket(workspace, { ...dataset, joins }) });
  return basketOf(loaded, instrument);
}

/** Bars that can be traded. */
export async function loadMarket(workspace: Store, dataset: Dataset): Promise<Market> {
  if (isSeries(dataset)) throw new UserError('series-not-tradable', { name: dataset.name });
  return loadForFormulas(workspace, dataset);
}

/** Changes whenever `loadMarket` would give other bars, rules or clock readings. `joinsKey` does so for joined columns. */
export function marketKey({ hash, interval, adjustments, instrument }: Dataset): string {
  const { zone, dayEnd, hours, flatByClose } = instrument;
  const confirmed = adjustments.filter(({ confirmed }) => confirmed);
  return hashOf([hash, interval, confirmed, zone, dayEnd, hours ?? null, flatByClose ?? false]);
}
