import { z } from 'zod';
import { metrics } from './metrics';
import { isoTime } from './operation';

/** Rows `start` up to but not including `end`; `from` and `to` cut the same rows by time. */
export const range = z.object({ start: z.int(), end: z.int(), from: isoTime, to: isoTime });
export type Range = z.infer<typeof range>;

export const RANGE_NAMES = ['train', 'validation', 'test'] as const;
export type RangeName = (typeof RANGE_NAMES)[number];

/** One value for each range; null where the range is empty. */
export const byRange = <Schema extends z.ZodType>(schema: Schema) =>
  z.object({ train: schema, validation: schema.nullable(), test: schema.nullable() });

/** The terms that a result was reckoned on. Every result shows them. */
export const accounting = z.object({
  fill: z.enum(['next-open', 'close']),
  capital: z.number(),
  quantity: z.number().nullable(),
  multiplier: z.number(),
  longOnly: z.boolean(),
  costs: z.object({
    perUnit: z.number(),
    rate: z.number(),
    slippage: z.number(),
    carryLong: z.number(),
    carryShort: z.number(),
  }),
  currency: z.string(),
  daysPerYear: z.number(),
  /** The costs that nobody has set or confirmed. */
  assumed: z.array(z.enum(['rate', 'slippage'])),
});
export type Accounting = z.infer<typeof accounting>;

/** The terms in a line, as the CLI and the window both print it. */
export function describeAccounting({
  fill,
  capital,
  quantity,
  multiplier,
  longOnly,
  costs,
  assumed,
}: Accounting): string {
  const amount = (value: number): string => value.toLocaleString('en-US', { maximumFractionDigits: 9 });
  const share = (cost: 'rate' | 'slippage'): string =>
    `${amount(100 * costs[cost])}%${assumed.includes(cost) ? ' (assumed)' : ''}`;
  return [
    `fee ${share('rate')}${costs.perUnit ? ` + ${amount(costs.perUnit)} a unit` : ''}`,
    `slippage ${share('slippage')}`,
    (costs.carryLong || costs.carryShort) &&
      `carry ${amount(100 * costs.carryLong)}% long and ${amount(100 * costs.carryShort)}% short a year`,
    fill === 'close' ? 'filled at the close (optimistic)' : 'filled at the next open',
    `capital ${amount(capital)}`,
    quantity !== null && `quantity ${amount(quantity)}`,
    multiplier !== 1 && `multiplier ${amount(multiplier)}`,
    longOnly && 'long only',
  ]
    .filter(Boolean)
    .join(', ');
}

export const rangeResults = z.object({
  ranges: byRange(range),
  metrics: byRange(metrics),
  buyAndHold: byRange(metrics),
  accounting,
});
export type RangeResults = z.infer<typeof rangeResults>;
