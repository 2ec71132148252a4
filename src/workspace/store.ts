// Where the engine finds a dataset's bars: in a workspace, or among the values that a program gave the library.
import type { Dataset } from '../contract/datasets';
import type { WrittenBars } from '../market/bars';
import type { FundingRates } from '../market/funding';

/** Bars and nothing else. No result is cached beside them, and no trial is logged. */
export interface InMemory {
  /** By name. */
  datasets: Map<string, Dataset>;
  /** By hash. They are shared with every market that is made of them, so nothing may write to them. */
  bars: Map<string, WrittenBars>;
  /** By id. */
  funding: Map<string, FundingRates>;
}

/** A string is a workspace's folder. */
export type Store = string | InMemory;

export const isInMemory = (store: Store): store is InMemory => typeof store !== 'string';
