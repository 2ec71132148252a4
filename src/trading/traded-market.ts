import type { AccountConfig } from '../contract/results';
import type { Market } from '../market/bars';
import { withImpact } from './impact';
import { withRanges } from './true-range';
import { withScale } from './volatility-target';

/** The market with every column that this account reads from its bars. A session works them out a bar at a time. */
export const tradedMarket = (market: Market, config: AccountConfig): Market =>
  withRanges(withImpact(withScale(market, config), config), config);
