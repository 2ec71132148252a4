import type { Indicator } from './indicator';
import { OHLCV_FEATURES } from './ohlcv';
import { change, LEVELS, ORDER_FLOW } from './papers';
import { POOLED_FEATURES, SCALED_FEATURES } from './scaled';

/** Every feature that can be chosen by name. */
export const BUILT_IN = new Map<string, Indicator>(
  Object.entries({ ...OHLCV_FEATURES, ...SCALED_FEATURES, ...POOLED_FEATURES, ...LEVELS, change, ...ORDER_FLOW }),
);
