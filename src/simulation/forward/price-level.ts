// A dataset adjusts earlier prices to the latest. A session cannot go back, so its new bars are adjusted to the level that it began at.
import type { BasketMember } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { formatTime } from '../../contract/time';
import { jumpAt, LARGE_JUMP } from '../../market/adjust';
import { type Market, readBar } from '../../market/bars';
import { parseTime } from '../../market/clock';
import { firstRowFrom } from '../../market/ranges';
import type { FeedBar } from '../session/slice';

const PRICES = ['open', 'high', 'low', 'close'] as const;
/** Prices that a vendor has adjusted again are rounded again. */
const ROUNDING = 0.002;

/** What today's prices are multiplied by, and whether the last bar that was seen has been revised since. */
function factorAt(market: Market, seen: FeedBar, name: string): { factor: number; isRevised: boolean } {
  const row = firstRowFrom(market.bars.time, seen.time + 1) - 1;
  const refusal = () => new UserError('forward-other-bars', { dataset: name, time: formatTime(seen.time) });
  if (row < 0) throw refusal();
  const now = readBar(market, row);
  const factor = (seen.adjustment ?? 1) / now.adjustment;
  const ratios = PRICES.map((price) => (seen[price] === now[price] * factor ? 1 : seen[price] / (now[price] * factor)));
  const isNear = (level: number, within: number): boolean =>
    ratios.every((ratio) => Math.abs(ratio / level - 1) <= within);
  if (now.time === seen.time && isNear(1, 1e-9)) return { factor, isRevised: false };
  // The file's own prices were adjusted for a split or a dividend since.
  if (now.time === seen.time && seen.high > seen.low && isNear(ratios[3], ROUNDING) && !isNear(1, ROUNDING))
    return { factor: factor * ratios[3], isRevised: false };
  if (seen.low > 0 && !isNear(1, LARGE_JUMP)) throw refusal();
  return { factor, isRevised: true };
}

/**
 * @param seen the last bar that the session had of this instrument
 * @param began the time of its last bar before the start
 */
export function atSessionLevel(market: Market, dataset: BasketMember, seen: FeedBar, began: number) {
  const { factor, isRevised } = factorAt(market, seen, dataset.name);
  const shares = dataset.adjustments
    .filter(({ kind, confirmed, time }) => confirmed && kind === 'split' && parseTime(time) > began)
    .reduce((product, { ratio }) => product * ratio, 1);
  const { firstFactors } = seen;
  if (factor === 1 && shares === 1) return { market: { ...market, firstFactors }, isRevised };

  const { bars, quotes, adjustment, writtenVolume } = market;
  const scaled = (values: Float64Array): Float64Array => values.map((value) => value * factor);
  const [open, high, low, close] = PRICES.map((price) => scaled(bars[price]));
  const leveled: Market = {
    ...market,
    firstFactors,
    bars: { ...bars, open, high, low, close, volume: bars.volume && bars.volume.map((volume) => volume * shares) },
    writtenVolume: writtenVolume ?? bars.volume ?? undefined,
    adjustment: scaled(adjustment ?? close.map(() => 1)),
    quotes:
      quotes && (Object.fromEntries(Object.entries(quotes).map(([name, own]) => [name, scaled(own)])) as typeof quotes),
  };
  return { market: leveled, isRevised };
}

/** Round a split the market is as calm as ever. A gap on news comes with bars that are wider than this part of it. */
const CALM = 0.25;

/**
 * The first jump after a time that may be no gain or loss, until the user says what it is: one that the import proposed, or a
 * large gap between two calm bars, which the import cannot judge without the bars after it.
 */
export function firstUnsettledJump({ adjustments, realJumps = [] }: BasketMember, { bars }: Market, since: number) {
  const { time, high, low } = bars;
  const found = adjustments.flatMap(({ confirmed, time, kind }) =>
    confirmed ? [] : [{ time: parseTime(time), kind }],
  );
  const settled = new Set(realJumps.map((when) => firstRowFrom(time, parseTime(when))));
  for (let row = Math.max(1, firstRowFrom(time, since + 1)); row < time.length; row++) {
    const gap = Math.abs(Math.log(jumpAt(bars, row)));
    if (!(gap > LARGE_JUMP) || settled.has(row)) continue;
    const range = Math.log(Math.max(high[row - 1] / low[row - 1], high[row] / low[row]));
    if (range > 0 && range < CALM * gap && low[row - 1] > 0) found.push({ time: time[row], kind: 'split' });
  }
  return found.filter((jump) => jump.time > since).sort((a, b) => a.time - b.time)[0];
}
