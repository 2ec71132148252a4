import type { Span } from '../../contract/datasets';
import type { Monitor } from '../../contract/events';
import type { Found, ReadingOptions } from '../../contract/importing';
import type { Instrument } from '../../contract/instrument';
import type { WrittenBars } from '../../market/bars';
import type { Side } from '../../contract/results';
import type { Grid } from '../../market/intervals';
import type { Watcher } from '../3-detect/layout';
import type { QualityReport } from '../shared/quality-report';

/** What one import is asked to do, and whom it tells. */
export interface ImportPlan {
  options: ReadingOptions;
  /** The clock that longer bars are cut on, and the hours that show how a file's bars are stamped. */
  clock: Pick<Instrument, 'zone' | 'dayEnd' | 'hours'>;
  /** The bars to make; null keeps the rows as they are. */
  grid: Grid | null;
  report: QualityReport;
  monitor: Monitor;
  /** Set for a preview, which reads only the first rows. It is told of the first table's columns. */
  preview?: Watcher;
}

/** Sound bars in time order, and what is known of where they came from. */
export interface ReadBars {
  bars: WrittenBars;
  /** Null for ticks, and for a lone bar whose length nothing shows. */
  interval: number | null;
  /** The files held trades. */
  ticks: boolean;
  /** The bars were made of trades or of shorter bars, so the first and last may be partial. */
  resampled: boolean;
  /** The times of the first and last trade, event or bar that was read, before any resampling. A bar's is its open. */
  span: Span;
  /** Times named no zone and the user gave none. */
  zoneAssumed: boolean;
  symbol?: string;
  /** They are the latest word of the source that a dataset's bars came from, and so replace those of the same times. */
  revises?: boolean;
  /** Where the prices are bids or asks. */
  side?: Side;
  found: Found;
}
