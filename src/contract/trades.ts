import { z } from 'zod';
import { exitReason } from './stops';

export const shownTrade = z.object({
  /** From 1, in time order over every range. */
  number: z.int(),
  /** The index of its range. */
  range: z.int(),
  /** In a portfolio: its member, and its number among that member's trades. */
  symbol: z.string().optional(),
  ownNumber: z.int().optional(),
  side: z.literal([1, -1]),
  /** The bars whose decisions opened and ended it, or in which a stop did; the second is null for a trade still open. */
  decisionBar: z.int(),
  exitDecisionBar: z.int().nullable(),
  /** The bars in which its first and last fills fell, and their opening times. */
  entryBar: z.int(),
  exitBar: z.int(),
  entryTime: z.number(),
  exitTime: z.number(),
  entryPrice: z.number(),
  exitPrice: z.number(),
  /** Null for a trade still open. */
  exitReason: exitReason.nullable(),
  /** Its first stop, and its target. */
  stop: z.number().nullable(),
  target: z.number().nullable(),
  /** The most that it held. */
  units: z.number(),
  /** Its profit is side × unitsTraded × (averageExit − averageEntry) × the multiplier − fees − carry. */
  unitsTraded: z.number(),
  averageEntry: z.number(),
  averageExit: z.number(),
  fills: z.int(),
  /** With funding. */
  carry: z.number(),
  bars: z.int(),
  fees: z.number(),
  profit: z.number(),
  mae: z.number(),
  mfe: z.number(),
  /** It was still open at the end of its range, so its exit is a valuation and not a fill. */
  open: z.boolean(),
});
export type ShownTrade = z.infer<typeof shownTrade>;

export const shownFill = z.object({
  /** When its bar opened, and where in the bar it fell. */
  time: z.number(),
  at: z.enum(['open', 'within', 'close']),
  /** Signed units: those that it traded, and those held after it. */
  bought: z.number(),
  position: z.number(),
  price: z.number(),
  fee: z.number(),
});
export type ShownFill = z.infer<typeof shownFill>;

/** What the list can be sorted by. */
// prettier-ignore
const tradeColumn = z.enum([
  'number', 'symbol', 'side', 'entryTime', 'averageEntry', 'exitTime', 'averageExit', 'exitReason', 'bars',
  'unitsTraded', 'fills', 'fees', 'profit', 'mae', 'mfe',
]);
export type TradeColumn = z.infer<typeof tradeColumn>;

/** Which trades, in what order. A filter left out lets every trade through. */
export const tradeListing = z.object({
  range: z.int().min(0).optional(),
  /** Of a portfolio's members. */
  class: z.string().optional(),
  side: z.literal([1, -1]).optional(),
  outcome: z.enum(['won', 'lost']).optional(),
  exitReason: exitReason.optional(),
  fewestBars: z.number().min(0).optional(),
  sortBy: tradeColumn.default('number'),
  descending: z.boolean().default(false),
});
export type TradeListing = z.infer<typeof tradeListing>;
