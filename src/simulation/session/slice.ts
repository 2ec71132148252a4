// What a session is fed: the bars that closed at one time.
import { type Bar, blankBar, type Market, readBar, SOURCE_RULES } from '../../market/bars';
import { firstRowFrom } from '../../market/ranges';

/** What a feed says of a bar, beside what an account reads. */
export interface BarFacts extends Pick<Market, 'firstFactors'> {
  /** In a basket, whose bar it is. */
  symbol?: string;
  volume: number;
  /** Where that is adjusted for splits. Impact and formulas read this. */
  writtenVolume?: number;
  /** One left out is an empty cell. */
  columns: Record<string, number>;
  /** It is the last bar of a basket's member, whose position is closed there. */
  isLast?: boolean;
  /** The old contract's adjustment, where the bar before was its last and did not say so. */
  rolledFrom?: number;
}

/** A bar from a feed. Of its `rules`, only those of `SOURCE_RULES` are read. */
export type FeedBar = Pick<Bar, 'time' | 'open' | 'high' | 'low' | 'close'> & Partial<Bar & BarFacts>;

/** Every instrument's bar that closed at one time. */
export type Slice = readonly FeedBar[];

const BLANK = blankBar();
const BAR_FIELDS = Object.keys(BLANK) as (keyof Bar)[];

/** The account's part of a feed's bar. JSON writes NaN as null, and either is taken for a field that was left out. */
export function barOf(given: FeedBar): Bar {
  const bar = blankBar();
  for (const field of BAR_FIELDS) bar[field] = given[field] ?? bar[field];
  bar.nextAdjustment = given.nextAdjustment ?? bar.adjustment;
  return bar;
}

/** One NaN would stay in every moving average for good. */
export function isPossible(given: FeedBar): boolean {
  const { time, open, high, low, close, adjustment, nextAdjustment } = barOf(given);
  const volume = given.volume ?? 0;
  const isFinite = [time, open, high, low, close, volume, adjustment, nextAdjustment].every(Number.isFinite);
  const isInRange = low <= Math.min(open, close) && Math.max(open, close) <= high;
  return isFinite && isInRange && Math.min(adjustment, nextAdjustment) > 0 && volume >= 0;
}

/** What features read of one bar, or of none. */
export function marketOfBar(
  given: FeedBar | undefined,
  names: string[],
): Pick<Market, 'bars' | 'adjustment' | 'writtenVolume' | 'firstFactors'> {
  const one = (value: number | undefined): Float64Array =>
    given ? Float64Array.of(value ?? NaN) : new Float64Array(0);
  const [time, open, high, low, close] = [given?.time, given?.open, given?.high, given?.low, given?.close].map(one);
  const columns = new Map(names.map((name) => [name, one(given?.columns?.[name])]));
  return {
    bars: { time, open, high, low, close, volume: one(given?.volume ?? 0), columns },
    adjustment: one(given?.adjustment ?? 1),
    writtenVolume: one(given?.writtenVolume ?? given?.volume ?? 0),
    firstFactors: given?.firstFactors,
  };
}

/** A stored bar, as a feed would give it. What goes without saying is left out, since a journal keeps it. */
export function feedBarAt(market: Market, row: number, names: Iterable<string> = market.bars.columns.keys()): FeedBar {
  const { bars, writtenVolume, firstFactors } = market;
  const bar = readBar(market, row);
  bar.rules &= SOURCE_RULES;
  const usual: Bar = { ...BLANK, nextAdjustment: bar.adjustment };
  const said = BAR_FIELDS.filter((field) => !Object.is(bar[field], usual[field])).map((field) => [field, bar[field]]);
  const columns = Array.from(names, (name) => [name, bars.columns.get(name)?.[row] ?? NaN]);
  return {
    ...Object.fromEntries(said),
    ...(bars.volume && { volume: bars.volume[row] }),
    ...(writtenVolume && { writtenVolume: writtenVolume[row] }),
    ...(columns.length > 0 && { columns: Object.fromEntries(columns) }),
    ...(firstFactors && { firstFactors }),
  };
}

/**
 * A stored row, as a feed would give it.
 * @param symbols those of a basket's members
 * @param names the extra columns to give; by default, all
 */
export function sliceAt(market: Market, row: number, symbols: string[] = [], names?: string[]): FeedBar[] {
  if (!market.basket) return [feedBarAt(market, row, names)];
  const slot = market.basket.origin + row;
  return market.basket.members.flatMap(({ market: own, slots, end }, member) => {
    const bar = firstRowFrom(slots, slot);
    if (slots[bar] !== slot) return [];
    return [{ symbol: symbols[member], ...feedBarAt(own, bar, names), ...(slot === end && { isLast: true }) }];
  });
}
