// A basket as one market, for an agent that knows only one instrument: its members are laid end to end.
// Each bar is sized to one volatility and pays its own member's costs, and every stretch of a member ends flat.
import type { TrainingInput } from '../agents/agent';
import { UserError } from '../contract/errors';
import type { Scale } from '../contract/members';
import type { AccountConfig } from '../contract/results';
import { hasStops } from '../contract/stops';
import { buildFeatures } from '../features/table';
import { columnOf } from '../market/basket';
import { BarRule, type Basket, blankBar, type Market, readBar } from '../market/bars';
import { YEAR } from '../market/calendar';
import { memberRows, type Rows } from '../market/ranges';
import { shared } from '../market/shared-memory';
import { carryOf, feeOf, slippageOf, valueOf } from '../trading/costs';
import { impactOf } from '../trading/impact';
import { type BasketAccount, MEMBER_VOLATILITY } from '../trading/portfolio/allocation';
import { tradedInTraining } from '../trading/portfolio/portfolio';
import { risksOf } from '../trading/portfolio/risk-model';
import { fullPosition } from '../trading/sizing';
import { distanceToQuote } from '../trading/spread';
import { tradedMarket } from '../trading/traded-market';

/** A larger range gives its latest bars, of all members together. */
export const MOST_BARS = { train: 2_000_000, validation: 500_000 };
/**
 * Agents judge themselves on the latest rows, which must not be one member's. So time is cut into periods of about so many
 * bars of all members, each with a stretch of every member. A seam costs a round trip, so a stretch is never very short.
 */
const [PERIOD_BARS, SHORTEST_PERIOD] = [60_000, 750];

/** Some bars of one member. */
interface Stretch extends Rows {
  member: number;
}

/** The stretches of a range, in the order in which they are laid. @param firsts each member's first bar that can be sized */
function stretchesOf(basket: Basket, firsts: number[], range: Rows, most: number): Stretch[] {
  const period = Math.max(SHORTEST_PERIOD, Math.floor(PERIOD_BARS / firsts.length));
  const periods: Stretch[][] = [];
  for (let end = range.end, left = most; end > range.start;) {
    const start = Math.max(range.start, end - Math.min(period, Math.floor(left / firsts.length)));
    if (start === end) break;
    const stretches = firsts.flatMap((first, member) => {
      const own = memberRows(basket, member, { start, end });
      // One bar holds nothing but its seam.
      return own.end - Math.max(first, own.start) > 1
        ? [{ member, start: Math.max(first, own.start), end: own.end }]
        : [];
    });
    periods.unshift(stretches);
    [end, left] = [start, left - lengthOf(stretches)];
  }
  return periods.flat();
}

const lengthOf = (stretches: Rows[]): number => stretches.reduce((sum, { start, end }) => sum + end - start, 0);

/** Its bars say what each fill and each year of holding costs, so it has no costs of its own. */
function accountFor({ portfolio, ...account }: BasketAccount): AccountConfig {
  return {
    ...account,
    ...{ volTarget: undefined, maxLeverage: undefined, compound: undefined, multiplier: 1 },
    costs: { perUnit: 0, rate: 0, slippage: 0, carryLong: 1, carryShort: 1 },
    quotes: { columns: ['costs'], side: 'mid' },
    funding: portfolio.members.find(({ funding }) => funding)?.funding,
  };
}

function blankMarket({ interval, dateShift, instrument }: Market, account: AccountConfig, length: number) {
  const columns = <Name extends string>(...names: Name[]) =>
    Object.fromEntries(names.map((name) => [name, shared(Float64Array, length)])) as Record<Name, Float64Array>;
  return {
    ...{ interval, dateShift, instrument: { ...instrument, zone: 'UTC' }, adjustment: null },
    bars: { ...columns('time', 'open', 'high', 'low', 'close'), volume: null, columns: new Map() },
    rules: new Uint8Array(length),
    ...columns('scale'),
    quotes: columns('bidOpen', 'askOpen', 'bidClose', 'askClose'),
    carry: columns('carryLong', 'carryShort'),
    funding: account.funding === undefined ? undefined : columns('gapFunding', 'funding'),
    ranges: hasStops(account) ? columns('atr', 'wickless') : undefined,
  } satisfies Market;
}

type Laid = ReturnType<typeof blankMarket>;

/** Returns a function that copies a stretch of this member to a row of the laid market. Its times are left as they were. */
function writerOf(laid: Laid, market: Market, account: BasketAccount, member: number, volatility: Float32Array) {
  const own = tradedInTraining((market.basket as Basket).members[member].market, account, member);
  const [bars, config, bar] = [tradedMarket(own.market, own.account), own.account, blankBar()];
  const part = MEMBER_VOLATILITY / account.portfolio.members.length;
  /** All that a fill of a full position costs, as a distance from the price. */
  const costOf = (at: 'open' | 'close', side: number, scale: number): number => {
    const [price, { adjustment }] = [bar[at], bar];
    const impact = impactOf(config, bar.impact, scale * fullPosition(config, price, adjustment) * adjustment);
    const paid = feeOf(config, 1, price, adjustment) + slippageOf(config, 1, price);
    return distanceToQuote(config, bar, at, side) + price * impact + paid / config.multiplier;
  };
  const carryRate = (side: number): number => carryOf(config, side, bar.close, YEAR) / valueOf(config, 1, bar.close);

  return ({ start, end }: Rows, row: number): void => {
    for (let index = start; index < end; index++, row++) {
      readBar(bars, index, bar);
      // A member's last bar has no volatility.
      const scale = (laid.scale[row] = part / (volatility[index] || volatility[index - 1]));
      laid.bars.time[row] = bar.time;
      laid.bars.open[row] = bar.open;
      laid.bars.high[row] = bar.high;
      laid.bars.low[row] = bar.low;
      laid.bars.close[row] = bar.close;
      // The seam is filled at its close, whatever the hours or the volume.
      laid.rules[row] = index + 1 < end ? bar.rules : BarRule.flatten | (bar.rules & (BarRule.reset | BarRule.overdue));
      laid.quotes.bidOpen[row] = costOf('open', -1, scale);
      laid.quotes.askOpen[row] = costOf('open', 1, scale);
      laid.quotes.bidClose[row] = costOf('close', -1, scale);
      laid.quotes.askClose[row] = costOf('close', 1, scale);
      laid.carry.carryLong[row] = carryRate(1);
      laid.carry.carryShort[row] = carryRate(-1);
      if (laid.funding && config.funding !== undefined) {
        laid.funding.gapFunding[row] = bar.gapFunding;
        laid.funding.funding[row] = bar.funding;
      }
      if (laid.ranges) [laid.ranges.atr[row], laid.ranges.wickless[row]] = [bar.atr, bar.wickless];
    }
  };
}

/** Moves each stretch in time, so that it begins one bar after the stretch before. */
function joinClocks({ bars: { time }, interval }: Laid, rows: number[]): void {
  rows.slice(1).forEach((start, index) => {
    const shift = time[start - 1] + (interval ?? 0) - time[start];
    for (let row = start; row < (rows[index + 2] ?? time.length); row++) time[row] += shift;
  });
}

/**
 * All the members' training bars, and then all their validation bars. The ranges are cut by the basket's time.
 * @param market a basket whose members have every column that the features read
 */
export function endToEnd(
  market: Market,
  whole: BasketAccount,
  ranges: Pick<TrainingInput, 'train' | 'validation'>,
  names: string[],
  scaler: Scale[],
): Pick<TrainingInput, 'market' | 'account' | 'features' | 'train' | 'validation'> {
  const basket = market.basket as Basket;
  const volatilityOf = (member: number) => columnOf(basket, risksOf(market, false).volatility, member);
  const firsts = basket.members.map((_, member) => {
    const first = volatilityOf(member).findIndex(Boolean);
    return first < 0 ? Infinity : first;
  });
  const [train, validation] = (['train', 'validation'] as const).map((name) =>
    stretchesOf(basket, firsts, ranges[name], MOST_BARS[name]),
  );
  if (train.length === 0) throw new UserError('prices-never-move');

  const stretches = [...train, ...validation];
  let length = 0;
  const rows = stretches.map(({ start, end }) => (length += end - start) - (end - start));
  const [account, width] = [accountFor(whole), names.length];
  const [laid, data] = [blankMarket(market, account, length), shared(Float32Array, length * width)];
  // A member at a time, since the features of all may not fit at once.
  for (const member of new Set(stretches.map(({ member }) => member))) {
    const write = writerOf(laid, market, whole, member, volatilityOf(member));
    const { table } = buildFeatures(basket.members[member].market, names, scaler);
    stretches.forEach((stretch, index) => {
      if (stretch.member !== member) return;
      write(stretch, rows[index]);
      data.set(table.data.subarray(stretch.start * width, stretch.end * width), rows[index] * width);
    });
  }
  joinClocks(laid, rows);
  const cut = lengthOf(train);
  return {
    ...{ market: laid, account, features: { data, width } },
    ...{ train: { start: 0, end: cut }, validation: { start: cut, end: length } },
  };
}
