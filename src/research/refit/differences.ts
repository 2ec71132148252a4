// How the bars, hours and costs of a refit differ from those that its record was made on.
import { type Dataset, symbolsOf } from '../../contract/datasets';
import { message, type Text } from '../../contract/messages';
import type { CarriedRecord, Refitted } from '../../contract/refitted';
import { type AccountConfig, eachAccount } from '../../contract/results';
import type { Market } from '../../market/bars';
import { firstRowFrom } from '../../market/ranges';
import { editsSince } from '../../simulation/dataset-changes';
import { type DatasetVersions, versionsIfAny } from '../../simulation/dataset-versions';
import { continuesOriginal } from '../../simulation/same-prices';
import { footprintOf, sameInstrument } from '../../workspace/trials';

const symbolsIn = ({ portfolio }: AccountConfig): string[] => portfolio?.members.map(({ symbol }) => symbol) ?? [];

/** By the prices that the record keeps of its own dates, so that it can be told without the tested bars. */
function isLikeTested({ footprint, accounting }: CarriedRecord, dataset: Dataset, market: Market): boolean {
  const tested = symbolsIn(accounting);
  // A basket's own bars are an index, which moves with its first date and its members.
  if (tested.length > 0 || dataset.members) {
    return tested.filter((symbol) => symbolsOf(dataset).includes(symbol)).length > tested.length / 2;
  }
  const [start, end] = [footprint.from, footprint.to].map((time) => firstRowFrom(market.bars.time, time));
  return start < end && sameInstrument(footprint, footprintOf(dataset, market, { start, end }));
}

export interface Likeness {
  isOtherMarket: boolean;
  /** The dataset, or those of its members, whose tested bars now have other prices or inputs, or end sooner. */
  revised: string[];
  /** The tested bars, if they are in the workspace. */
  original?: Dataset;
}

async function revisedIn(workspace: string, versions: DatasetVersions, columns: string[]): Promise<string[]> {
  const pairs = versions.current.members?.flatMap((current) => {
    const original = versions.original.members?.find(({ name }) => name === current.name);
    return original ? [{ original, current }] : [];
  });
  const revised = [];
  for (const pair of pairs ?? [versions])
    if (!(await continuesOriginal(workspace, pair, columns))) revised.push(pair.current.name);
  return revised;
}

/** @param columns the extra columns that the recipe reads */
export async function likenessTo(
  workspace: string,
  record: CarriedRecord,
  current: Dataset,
  market: Market,
  columns: string[],
): Promise<Likeness> {
  const original = (await versionsIfAny(workspace, record))?.original;
  const continues = original && (await continuesOriginal(workspace, { original, current }));
  const isLike = current.interval === record.dataset.interval && isLikeTested(record, current, market);
  // Two baskets can have the same symbols for other prices.
  const isOtherMarket = !continues && (!isLike || (continues === false && Boolean(current.members)));
  const revised = original && !isOtherMarket ? await revisedIn(workspace, { original, current }, columns) : [];
  return { isOtherMarket, revised, original };
}

/** Funding rates grow with the bars, so only having or lacking them counts. */
function editsOf(original: Dataset, current: Dataset, stored: AccountConfig, now: AccountConfig): Text[] {
  const funding = current.instrument.funding && (original.instrument.funding ?? current.instrument.funding);
  return editsSince({ original, current: { ...current, instrument: { ...current.instrument, funding } } }, stored, now);
}

function editsOfMembers(record: CarriedRecord, current: Dataset, now: AccountConfig, original?: Dataset): Text[] {
  const [before, after] = [record.accounting, now].map(symbolsIn);
  const [stored, accounts] = [record.accounting, now].map(eachAccount);
  const [added, dropped] = [after.filter((one) => !before.includes(one)), before.filter((one) => !after.includes(one))];
  const edits = (current.members ?? []).flatMap((member, index) => {
    const [symbol, was] = [after[index], before.indexOf(after[index])];
    const own = was < 0 ? [] : editsOf(original?.members?.[was] ?? member, member, stored[was], accounts[index]);
    return own.map((edit) => message('refit-member-edited', { symbol, edit }));
  });
  return [
    ...(added.length + dropped.length > 0 ? [message('refit-members-changed', { added, dropped })] : []),
    ...edits,
  ];
}

/** @param bars how many it learned from */
export function differencesOf(
  { recipe, record }: Pick<Refitted, 'recipe' | 'record'>,
  { dataset: current, accounting: now, bars }: { dataset: Dataset; accounting: AccountConfig; bars: number },
  { isOtherMarket, revised, original }: Likeness,
): Text[] {
  if (isOtherMarket) return [message('refit-other-market', { dataset: current.name, tested: record.dataset.name })];
  const tested = original ?? {
    ...current,
    ...record.madeOn,
    last: { ...current.last, time: record.evidence.range.to },
  };
  // The first fold had the least to learn from.
  const fewest = recipe.window ?? record.evidence.range.start - recipe.gap;
  return [
    ...(bars < fewest ? [message('refit-less-history', { bars, fewest })] : []),
    ...revised.map((dataset) => message('refit-other-bars', { dataset })),
    ...(current.joins ?? []).flatMap(({ name, isReplaced }) =>
      isReplaced ? [message('refit-other-bars', { dataset: name })] : [],
    ),
    ...(current.simulated === (original ?? record.dataset).simulated ? [] : [message('refit-audit-edited')]),
    ...(current.members
      ? editsOfMembers(record, current, now, original)
      : editsOf(tested, current, record.accounting, now)),
  ];
}
