import type { Text } from './text';

/** A value of an instrument or an account; undefined where there is none. */
export type ShownValue = string | number | boolean | { assumed: number } | undefined;

/** A dataset's size, and the label of its last bar. */
interface Extent {
  bars: number;
  last: string;
}

/** The codes and fields of messages about backtests, models and their exports. Times are labels of bars. */
export interface BacktestsMessages {
  'not-one-source': { kinds: string[] };
  'study-takes-no-dataset': object;
  'positions-need-dataset': object;
  'training-setting': { key: string };
  'range-does-not-fit': { name: string; range: string };
  /** An older Holdout kept no record of the hours or adjustments that something was made on. */
  'dataset-history-lost': { dataset: string };

  /** The window asked about a backtest that is no longer what it opened, or about a part that it does not have. */
  'backtest-changed': object;
  'no-such-bar': { bar: number };
  'no-such-range': { ranges: number };
  'no-such-timeframe': { timeframe: string };

  /** `otherDataset` names the model's own, if these bars are not of it. */
  'in-sample': { from: string; to: string; otherDataset?: string };
  'signals-of-a-model': { from: string; to: string };
  'last-fold-only': object;
  'other-interval': { trained: number | null; given: number | null };
  'held-past-close': { count: number; first: string };
  'stored-profit-differs': { stored: number; now: number };
  'positions-end-open': { bars: number; from: string };
  'compared-left-out': object;
  'compared-on-other-bars': { study: string; dataset: string };
  'range-not-in-backtest': { range: string; ranges: string[] };
  'no-such-trade': { number: number };
  'of-compared': { name: string; warning: Text };

  /** A stored item is shown on its dataset as that was then. `edits` are the two messages below. */
  'dataset-changed': {
    kind: 'model' | 'run' | 'study';
    name?: string;
    dataset: string;
    edits: Text[];
    bars?: { original: Extent; current: Extent; areNewer: boolean };
  };
  /** A model is run on its own dataset as that is now. */
  'not-as-stored': { dataset: string; edits: Text[] };
  'value-edited': { key: string; before: ShownValue; after: ShownValue };
  'adjustment-edited': { adjustment: Text; added: boolean };
  'bars-do-not-continue': { dataset: string };

  'look-ahead-checked': { passed: boolean; cuts: number; ignoresInputs: boolean; readsColumns: boolean };

  'older-ratios': { models: string[] };
  'stored-sharpe-suspect': { sharpe: number };
  'tested-on-other-bars': object;
  'tested-on-other-costs': object;
  'selection-bias': object;
}
