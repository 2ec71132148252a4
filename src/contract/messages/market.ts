/** The codes and fields of messages about times, ranges of bars and features. */
export interface MarketMessages {
  'not-a-time': { text: string };
  'no-bar-between': { first: string; last: string };
  'split-out-of-order': { first: string; second: string };
  'split-too-long': { asked: number; bars: number };
  /** `columns` are the dataset's extra ones. */
  'feature-not-in-dataset': { feature: string; nearest?: string; columns: string[] };
  'model-lacks-column': { column: string; columns: string[] };
  'unknown-feature': { feature: string };
  'feature-table-too-large': { features: number; limit: number };
  'slice-size': { bars: number };
  'slice-symbol': { symbol: string };
  'slice-times': object;
  'impossible-bar': object;
  'bar-out-of-order': { time: string; last: string };
  'session-state-differs': object;
}
