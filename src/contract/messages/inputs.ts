import type { Adjustment } from '../datasets';
import type { Text } from './text';

/** Whose positions were measured: a model's before its test range, or a study's on its folds' test ranges. */
type Measured = { of: 'model' | 'study' };

/** The codes and fields of messages about resampling, sets of inputs, and which inputs mattered. */
export interface InputsMessages {
  'resample-not-longer': { name: string; interval: number | null };
  'resample-too-few': { name: string; interval: number };
  'resample-onto-source': { name: string };
  'resample-unsettled': { name: string; adjustments: Adjustment[]; dateShift?: number };
  'append-to-resampled': { name: string; source: string };

  // Notes and sources. These are stored.
  'source-resampled': { name: string; interval: number | null };
  'resampled-last-left-out': { time: string; dateShift?: number };
  'resampled-within-hours': { count: number };
  'resampled-holds-overnight': object;
  'resampled-across-open': { open: string };
  'resampled-over-jumps': { name: string; count: number; first: string; dateShift?: number };

  'set-lacks-columns': object;

  'importance-measured': Measured & { bars: number };
  'importance-none': Measured & { because: 'flat' | 'constant' | 'no-effect' };
  'importance-unknown': { cause: Text };
}
