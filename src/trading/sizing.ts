// How many units a target stands for. A member of a basket can be sized alike, given its own capital and equity.
import { UserError } from '../contract/errors';
import { type AccountConfig, USUAL_LEVERAGE_LIMIT } from '../contract/results';
import { hasStops, STOP_KEYS, type StopSettings } from '../contract/stops';

export type Sizing = Pick<
  AccountConfig,
  'capital' | 'quantity' | 'multiplier' | 'volTarget' | 'maxLeverage' | 'compound' | 'lot'
>;

export const leverageLimit = ({ maxLeverage, volTarget }: Pick<Sizing, 'maxLeverage' | 'volTarget'>): number =>
  maxLeverage ?? (volTarget ? USUAL_LEVERAGE_LIMIT : Infinity);

/** Whether every position is simply its target's part of the capital, or of the quantity. */
export const isPlain = ({ volTarget, maxLeverage, compound, lot }: Sizing): boolean =>
  !(volTarget || maxLeverage || compound || lot);

/** Equal for two accounts whose positions differ at most in scale. Undefined for a plain one that goes by capital and has no stops. */
export function sizingKey(config: Sizing & StopSettings & Pick<AccountConfig, 'portfolio'>): string | undefined {
  const { allocation, maxWeight, marketNeutral } = config.portfolio ?? {};
  const sizes = allocation
    ? JSON.stringify([sizesKey(config), allocation, maxWeight, marketNeutral])
    : sizesKey(config);
  return hasStops(config) ? JSON.stringify([sizes, ...STOP_KEYS.map((key) => config[key])]) : sizes;
}

function sizesKey(sizing: Sizing): string | undefined {
  if (isPlain(sizing)) return sizing.quantity === null ? undefined : 'quantity';
  const { volTarget, maxLeverage, compound, lot, capital, quantity, multiplier } = sizing;
  // The size decides how positions are rounded to lots, and when a quantity meets the limit on leverage.
  const size = lot || quantity !== null ? [capital, quantity, multiplier] : [];
  return JSON.stringify([volTarget, maxLeverage, compound, lot, ...size]);
}

/** The units of a full position, at adjusted prices: the capital's worth, or a fixed quantity as the exchange counts it. */
export function fullPosition({ capital, quantity, multiplier }: Sizing, price: number, adjustment: number): number {
  if (quantity !== null) return quantity / adjustment;
  if (price <= 0) throw new UserError('quantity-needed');
  return capital / (price * multiplier);
}

/** 0.3 / 0.1 is a little under 3. */
const wholeLots = (lots: number): number => Math.floor(lots * (1 + 1e-12));

/**
 * The units of a target, at adjusted prices.
 * @param scale the value of a full position, as a multiple of capital
 * @param equity at this price
 */
export function unitsOf(
  sizing: Sizing,
  target: number,
  scale: number,
  equity: number,
  price: number,
  adjustment: number,
): number {
  const { capital, multiplier, compound, lot } = sizing;
  const full = fullPosition(sizing, price, adjustment) * scale * (compound ? equity / capital : 1);
  const most = (leverageLimit(sizing) * Math.max(equity, Number.MIN_VALUE)) / (Math.abs(price) * multiplier);
  const size = Math.abs(target);
  if (!lot) return Math.sign(target) * Math.min(size * full, most);
  const step = lot / adjustment;
  return Math.sign(target) * step * Math.min(Math.round(size * wholeLots(full / step)), wholeLots(most / step));
}

/** A roll keeps a position's value, unless its size is a number of contracts. */
export const resizesOnRoll = ({ quantity, lot }: Sizing): boolean => quantity !== null || lot !== undefined;

export function checkSizing({ quantity, volTarget, compound, lot }: Sizing): void {
  if (quantity === null) return;
  if (volTarget || compound) throw new UserError('sizing-conflict', { key: volTarget ? 'volTarget' : 'compound' });
  if (lot && Math.abs(quantity / lot / Math.round(quantity / lot) - 1) > 1e-9)
    throw new UserError('quantity-not-lots', { quantity, lot });
}
