// What each member and each class of a basket added to its portfolio.
import { z } from 'zod';

/** The class of a member that was given none. */
export const NO_CLASS = 'No class';

/** Every figure adds up, over the members and over the classes, to the portfolio's. */
const figures = z.object({
  netProfit: z.number(),
  costs: z.number(),
  trades: z.int(),
  /** Of the weights wanted at the range's closes: their mean, the mean of their sizes, and the last. */
  meanWeight: z.number(),
  meanGrossWeight: z.number(),
  latestWeight: z.number(),
});
export type Contribution = z.infer<typeof figures>;

export function totalOf(parts: Contribution[]): Contribution {
  const total = { netProfit: 0, costs: 0, trades: 0, meanWeight: 0, meanGrossWeight: 0, latestWeight: 0 };
  for (const figure of Object.keys(total) as (keyof Contribution)[])
    for (const part of parts) total[figure] += part[figure];
  return total;
}

/** Of one range. Members that have no bar in it are left out. The most profitable come first. */
export const contributions = z.object({
  total: figures,
  /** Empty where no member has a class. */
  classes: z.array(figures.extend({ class: z.string(), members: z.int() })),
  members: z.array(figures.extend({ symbol: z.string(), class: z.string().optional() })),
});
export type Contributions = z.infer<typeof contributions>;

/** The steps from a member's position to its weight, in the order in which they are taken. */
export const allocationStep = z.enum(['sized', 'correlation', 'neutral', 'target', 'band', 'max-weight', 'limits']);
export type AllocationStep = z.infer<typeof allocationStep>;
