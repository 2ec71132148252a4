// One ledger's profit, cut by side, month, hour and trade. Each cut sums to the whole.
import type { Breakdown } from '../contract/inspection';
import type { AccountConfig } from '../contract/results';
import { HOUR } from '../contract/time';
import { BarRule, type Market } from '../market/bars';
import { wallClock } from '../market/clock';
import { type Ledger, runLedger } from './ledger';
import type { Trade } from './trade-log';
import { metricsOf } from './metrics';
import type { BasketAccount } from './portfolio/allocation';
import { tradeAlone, withGivenWeights } from './portfolio/ledger';
import type { PortfolioLedger } from './statement';

const BINS = 40;
/** The fraction of trades at each end that may not stretch the bins. */
const OUTLIERS = 0.005;

/** The bars as a ruined account met them: the last one ends at the close-out's price, and nothing is held past it. */
function untilRuin(market: Market, { ruinedAt, ruinPrice, portfolio }: Ledger): Market {
  if (ruinedAt === null || ruinPrice === null) return market;
  if (market.basket && portfolio) {
    const ledgers = portfolio.ledgers();
    const members = market.basket.members.map((own, i) => ({ ...own, market: untilRuin(own.market, ledgers[i]) }));
    return { ...market, basket: { ...market.basket, members } };
  }
  const [high, low, close] = [market.bars.high, market.bars.low, market.bars.close].map((prices) =>
    prices.slice(0, ruinedAt + 1).fill(ruinPrice, ruinedAt),
  );
  const rules = market.rules?.slice(0, ruinedAt + 1) ?? new Uint8Array(ruinedAt + 1);
  rules[ruinedAt] = (rules[ruinedAt] & ~BarRule.untraded & ~BarRule.closed) | BarRule.flatten;
  return { ...market, bars: { ...market.bars, high, low, close }, rules };
}

const weightsOn = (side: 1 | -1, { weights }: PortfolioLedger): Float32Array =>
  weights.map((weight) => (side * weight > 0 ? weight : 0));

/**
 * One side's trades as an account of their own. They end where the whole account was ruined. A portfolio keeps the weights
 * that the side had in the whole, for one side alone would be allocated otherwise.
 */
function sideLedger(market: Market, config: AccountConfig, positions: ArrayLike<number>, whole: Ledger, side: 1 | -1) {
  const rows = { start: whole.rows.start, end: whole.ruinedAt === null ? whole.rows.end : whole.ruinedAt + 1 };
  if (whole.portfolio)
    return runLedger(untilRuin(market, whole), withGivenWeights(config), weightsOn(side, whole.portfolio), rows);
  const kept = new Float64Array(rows.end);
  for (let bar = rows.start; bar < rows.end; bar++) if (side * positions[bar] > 0) kept[bar] = positions[bar];
  return runLedger(untilRuin(market, whole), config, kept, rows);
}

/** One member's part of a portfolio's side. The others are traded again only where they have a bearing on it. */
export function memberSideLedger(
  market: Market,
  config: BasketAccount,
  whole: Ledger,
  side: 1 | -1,
  member: number,
): Ledger {
  const isTied = config.compound || whole.ruinedAt !== null;
  const alone = isTied
    ? null
    : tradeAlone(market, config, weightsOn(side, whole.portfolio as PortfolioLedger), whole.rows, member);
  return alone ?? (sideLedger(market, config, [], whole, side).portfolio as PortfolioLedger).ledgerOf(member);
}

/** A change in equity belongs to the bar at whose close it shows, and the bar to the hour and month of its open. */
function byTheClock({ bars: { time } }: Market, capital: number, { rows, equity }: Ledger, zone: string) {
  const clock = wallClock(zone);
  const hours = new Array<number>(24).fill(0);
  const years = new Map<number, Breakdown['years'][number]>();
  for (let first = 0, next = 0; first < equity.length; first = next) {
    const hour = Math.floor(clock(time[rows.start + first]) / HOUR);
    while (next < equity.length && Math.floor(clock(time[rows.start + next]) / HOUR) === hour) next++;
    const profit = equity[next - 1] - (first === 0 ? capital : equity[first - 1]);
    const date = new Date((hour * HOUR) / 1000);
    const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
    const row = years.get(year) ?? { year, months: new Array(12).fill(null), total: 0 };
    years.set(year, row);
    row.months[month] = (row.months[month] ?? 0) + profit / capital;
    row.total += profit / capital;
    hours[date.getUTCHours()] += profit;
  }
  return { hours, years: [...years.values()] };
}

/** The least of 1, 2 and 5 times a power of ten that is at least this. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}

/** A bin holds its upper edge, so that a trade which made nothing is not counted among the winners. */
export function profitHistogram(trades: Pick<Trade, 'profit'>[]): Breakdown['histogram'] {
  if (trades.length === 0) return [];
  const profits = Float64Array.from(trades, ({ profit }) => profit).sort();
  const trimmed = Math.floor(OUTLIERS * profits.length);
  const [low, high] = [Math.min(0, profits[trimmed]), Math.max(0, profits[profits.length - 1 - trimmed])];
  const width = roundStep((high - low || 1) / BINS);
  // However rare they are, losers keep a bin below zero and winners one above.
  const first = Math.min(Math.ceil(low / width) - 1, -1);
  const last = Math.max(Math.ceil(high / width) - 1, 0);
  const bins = Array.from({ length: last - first + 1 }, (_, i) => ({
    from: (first + i) * width,
    to: (first + i + 1) * width,
    trades: 0,
  }));
  for (const profit of profits) bins[Math.min(last, Math.max(first, Math.ceil(profit / width) - 1)) - first].trades++;
  return bins;
}

/** @param ledgerOf one side's, where that is not traded from these positions */
export function breakDown(
  market: Market,
  config: AccountConfig,
  positions: ArrayLike<number>,
  ledger: Ledger,
  zone: string,
  ledgerOf = (side: 1 | -1) => sideLedger(market, config, positions, ledger, side),
): Breakdown {
  const figuresOf = (side: 1 | -1) => metricsOf(market, config, ledgerOf(side));
  const { years, hours } = byTheClock(market, config.capital, ledger, zone);
  return {
    long: figuresOf(1),
    short: figuresOf(-1),
    years,
    histogram: profitHistogram(ledger.trades),
    hours: (market.interval ?? 0) <= HOUR ? hours : null,
  };
}
