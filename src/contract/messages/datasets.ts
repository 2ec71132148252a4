import type { ClockMove } from '../clock-moves';
import type { Adjustment, Dependants } from '../datasets';
import type { CostName } from '../results';
import type { Text } from './text';

/** A split or a roll, with what gives its trading date. */
export interface DatedAdjustment {
  adjustment: Adjustment;
  dateShift?: number;
}

interface OfDataset {
  name: string;
}
interface PriceAt {
  time: number;
  price: number;
}

/** From one bar's close to the next one's open. */
interface Step {
  time: number;
  from: number;
  to: number;
  kind: Adjustment['kind'];
}

/** The codes and fields of messages about datasets and their edits. Times and intervals are in microseconds. */
export interface DatasetsMessages {
  // Shown with any result, and stored with a study's
  'adjustments-unconfirmed': OfDataset & { adjustments: Adjustment[]; dateShift?: number };
  'inputs-look-ahead': { columns: string[] };

  // Storage
  'bars-lost': OfDataset & { how: 'damaged' | 'missing'; path: string };
  'training-bars-missing': OfDataset;
  'not-a-dataset-file': { path: string };
  'dataset-changed-meanwhile': OfDataset;
  'nothing-to-undo': OfDataset;
  'dataset-in-use': OfDataset & Dependants;
  'bad-bars-extension': { file: string; endings: string[] };

  // Edits
  'bad-cost-choice': { choice: string };
  'bad-cost': { cost: CostName; text: string };
  'bad-instrument-field': { field: 'multiplier' | 'rollsPerYear' | 'lot' | 'daysPerYear' };
  'hours-on-assumed-zone': OfDataset & { zone: string };
  'flat-on-daily-bars': object;
  'not-between-bars': OfDataset & { when: string };
  'dividends-not-counted': { column: string; count: number };
  'may-be-splits': { times: number[] };
  'adjusted-already': OfDataset & { kind: Adjustment['kind'] };
  'bad-adjustment': { text: string; kind: Adjustment['kind'] };
  'no-such-jump': Step;
  /** `left` is the return that the adjusted prices would show there. */
  'jump-contradicted': Step & { left: number };
  'jump-unseen': Step;
  'no-such-adjustment': OfDataset & { when: string };

  // Corrections of the zone
  'rezone-resampled': OfDataset & { source: string };
  'rezone-daily': OfDataset;
  'rezone-named': OfDataset;
  'rezone-same': OfDataset & { zone: string };
  'rezone-needs-files': OfDataset & { reason: 'cut' | 'mixed' };
  'rezone-impossible': { zone: string; wall: number; isSkipped: boolean };
  'zone-corrected': ClockMove;
  'bars-moved': { from: string; to: string };

  // Appends that are refused
  'append-with-other-flags': object;
  'append-simulated': OfDataset;
  'append-zone-needed': { clock: string | null };
  'append-other-interval': { old: number | null; added: number | null };
  'append-other-volume': { datasetHasIt: boolean };
  'append-repeats-ticks': { time: number };
  'append-repeats-trades': { time: number };
  'append-other-grid': { old: number; added: number };
  'append-other-time-of-day': { old: number; added: number };
  'append-disagrees': { time: number; old: number; added: number; count: number; shared: number };
  'append-needs-shared-bar': { time: number };
  'append-nothing-new': { last: string };
  'append-other-instrument': { sign: Text };
  'other-symbol': { old: string; added: string };
  'other-price-level': { old: PriceAt; added: PriceAt };
  'other-volatility': { wilder: 'old' | 'added'; ratio: number };

  // Notes and sources. These are stored.
  'import-warning': { cause: Text };
  'note-on-files': { files: Text; note: Text };
  'adjustments-proposed': { adjustments: Adjustment[]; dateShift?: number };
  'adjustment-removed': DatedAdjustment & { vendorAdjusted: boolean };
  'roll-resized': DatedAdjustment;
  'bars-appended': { before: number; within: number; after: number; first: number; last: number };
  'bars-repeated': { count: number; revised: number };
  'bars-completed': { time: number; count: number };
  'cells-filled': { count: number };
  'columns-unshared': { lacking: 'old' | 'added'; columns: string[] };
  'adjusted-close-unshared': { having: 'old' | 'added' };
  'adjusted-close-rescaled': { rescaled: 'old' | 'added'; scale: number };
  'adjusted-close-left-out': object;
  'instrument-kept': object;
  'instrument-not-kept': object;
  'record-salvaged': { versions: number; instrument: boolean; copy: string };
  'prices-simulated': object;
  'source-appended': { first: Text; last: Text };
  'source-sample': { sample: 'simulated' | 'real' | 'basket' };
}
