import { z } from 'zod';
import { metrics } from './metrics';
import { isoTime } from './operation';
import { stopDistance } from './stops';

/** Rows `start` up to but not including `end`; `from` and `to` cut the same rows by time. */
export const range = z.object({
  start: z.int(),
  end: z.int(),
  from: isoTime,
  to: isoTime,
  /** For daily and longer bars: the trading dates of the first and the last. */
  dates: z.object({ first: z.iso.date(), last: z.iso.date() }).optional(),
});
export type Range = z.infer<typeof range>;

/** A range's ends as they are shown: its trading dates if it has them, and otherwise its times. */
export const endsOf = ({ from, to, dates }: Range): [string, string] =>
  dates ? [dates.first, dates.last] : [from, to];

/** From the start of one range to the end of a later one. */
export const spanning = (first: Range, last: Range): Range => ({
  ...{ start: first.start, end: last.end, from: first.from, to: last.to },
  ...(first.dates && last.dates && { dates: { first: first.dates.first, last: last.dates.last } }),
});

export const RANGE_NAMES = ['train', 'validation', 'test'] as const;
export type RangeName = (typeof RANGE_NAMES)[number];

/** One value for each range; null where the range is empty. */
export const byRange = <Schema extends z.ZodType>(schema: Schema) =>
  z.object({ train: schema, validation: schema.nullable(), test: schema.nullable() });

export const costValues = z.object({
  perUnit: z.number(),
  rate: z.number(),
  slippage: z.number(),
  /** These two are left out unless they are stated. */
  spread: z.number().optional(),
  impact: z.number().optional(),
  carryLong: z.number(),
  carryShort: z.number(),
});
export const costName = costValues.keyof();
export type CostName = z.infer<typeof costName>;
export const COST_NAMES = costName.options;

/** Where in the market a bar's prices lie. Trades count as `mid`. */
export const side = z.enum(['bid', 'mid', 'ask']);
export type Side = z.infer<typeof side>;

const oneAccount = z.object({
  fill: z.enum(['next-open', 'close']),
  capital: z.number(),
  quantity: z.number().nullable(),
  /** Each of these seven is left out where it is not set. */
  volTarget: z.number().optional(),
  maxLeverage: z.number().optional(),
  compound: z.boolean().optional(),
  lot: z.number().optional(),
  stopLoss: stopDistance.optional(),
  takeProfit: stopDistance.optional(),
  trailingStop: stopDistance.optional(),
  multiplier: z.number(),
  /** Rolls whose dates are unknown. They are paid as carry. */
  rollsPerYear: z.number().optional(),
  longOnly: z.boolean(),
  costs: costValues,
  /** The columns whose spread is charged, and the side that the bars are. A test of costs sets `multiple`. */
  quotes: z.object({ columns: z.array(z.string()), side, multiple: z.number().optional() }).optional(),
  /** The id of the funding rates that are paid. */
  funding: z.string().optional(),
  currency: z.string(),
  daysPerYear: z.number(),
  /** What nobody has stated, of the fee (in either form, as `rate`), slippage, and the spread of bars that need one. */
  assumed: z.array(z.enum(['rate', 'slippage', 'spread'])),
  /** Where each stated value came from: a flag or form, or the instrument. Results stored earlier do not say. */
  stated: z.partialRecord(z.enum([...COST_NAMES, 'multiplier']), z.enum(['given', 'instrument'])).optional(),
});

/** Under a volatility target. A market that has stood still would otherwise be given any size. */
export const USUAL_LEVERAGE_LIMIT = 10;

export const ALLOCATIONS = ['equal-risk', 'correlation', 'equal-weight', 'none'] as const;

/** What is a member's own, of an account. */
export const memberCosts = oneAccount.pick({
  ...{ costs: true, multiplier: true, lot: true, rollsPerYear: true, quotes: true, funding: true },
  ...{ currency: true, daysPerYear: true, assumed: true, stated: true },
} as const);

/** How a basket's capital is shared out. */
const portfolio = z.object({
  allocation: z.enum(ALLOCATIONS),
  maxWeight: z.number().optional(),
  marketNeutral: z.boolean().optional(),
  /** Its members' bars may close hours apart, so nothing is filled before the next close. */
  fillsAtNextClose: z.boolean(),
  members: z.array(memberCosts.extend({ symbol: z.string() })),
});
export type PortfolioConfig = z.infer<typeof portfolio>;

/** The costs and sizing of a result. Every result shows them. A basket's `costs` are the medians of its members', and only shown. */
export const accounting = oneAccount.extend({ portfolio: portfolio.optional() });
export type AccountConfig = z.infer<typeof accounting>;

/** An account with other costs, and a basket's with other costs for each member. */
export function withCosts(
  config: AccountConfig,
  change: <Own extends Pick<AccountConfig, 'costs' | 'quotes'>>(own: Own) => Own,
): AccountConfig {
  const { portfolio } = config;
  return {
    ...change(config),
    ...(portfolio && { portfolio: { ...portfolio, members: portfolio.members.map(change) } }),
  };
}

/** Each member's costs with the basket's sizing, or else the one instrument's. They are for showing. */
export function eachAccount({ portfolio, ...shared }: AccountConfig): AccountConfig[] {
  return portfolio?.members.map((own) => ({ ...shared, ...own })) ?? [shared];
}

function ofAnyMember(config: AccountConfig, costsOf: (own: AccountConfig) => CostName[]): CostName[] {
  const found = new Set(eachAccount(config).flatMap(costsOf));
  return COST_NAMES.filter((cost) => found.has(cost));
}

/** The lowest and the highest that any member pays. */
export function costRange(config: AccountConfig, cost: CostName): [number, number] {
  const values = (config.portfolio?.members ?? [config]).map(({ costs }) => costs[cost] ?? 0);
  return [Math.min(...values), Math.max(...values)];
}

export const differsByMember = (config: AccountConfig, cost: CostName): boolean =>
  new Set(costRange(config, cost)).size > 1;

/** The guesses that a setting can confirm. It would give every member one value, and a spread of nothing is no guess. */
export const confirmableCosts = (config: AccountConfig): CostName[] =>
  guessedCosts(config).filter((cost) => cost !== 'spread' && !differsByMember(config, cost));

/** Every cost that is a guess: those of `assumed`, and any other that a preset charges. */
export function guessedCosts(config: AccountConfig): CostName[] {
  if (config.portfolio) return ofAnyMember(config, guessedCosts);
  const { costs, assumed, stated } = config;
  return COST_NAMES.filter((cost) => assumed.some((name) => name === cost) || (stated && !stated[cost] && costs[cost]));
}

/** The sides that borrow, money or the instrument, and pay nothing for it only because nobody has said what it costs. */
export function unstatedCarry(config: AccountConfig): CostName[] {
  // A future borrows nothing, and pays for its rolls.
  if (config.portfolio) return ofAnyMember(config, (own) => (own.rollsPerYear ? [] : unstatedCarry(own)));
  const { costs, stated, funding, longOnly, quantity, volTarget, maxLeverage = Infinity } = config;
  const borrows = { carryLong: (quantity !== null || volTarget) && maxLeverage > 1, carryShort: !longOnly };
  const sides = (['carryLong', 'carryShort'] as const).filter((cost) => borrows[cost]);
  return stated && !funding ? sides.filter((cost) => !stated[cost] && costs[cost] === 0) : [];
}

export const rangeResults = z.object({
  ranges: byRange(range),
  metrics: byRange(metrics),
  buyAndHold: byRange(metrics),
  accounting,
});
export type RangeResults = z.infer<typeof rangeResults>;
