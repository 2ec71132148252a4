// What every source gives. Times are in microseconds, and a range includes its start and not its end.
import type { Adjustment } from '../../contract/datasets';
import type { Instrument } from '../../contract/instrument';
import type { Message } from '../../contract/messages';
import type { FundingRates } from '../../market/funding';
import type { Frame } from '../shared/frame';
import type { Caller } from './connection';
import type { Spool } from './spool';

/** A time, the four prices and the volume. What the source left out is NaN. */
export type Row = number[];

export const frameOf = (rows: Row[]): Frame => {
  const [time, open, high, low, close, volume] = [0, 1, 2, 3, 4, 5].map((cell) =>
    Float64Array.from(rows, (row) => row[cell] ?? NaN),
  );
  return { time, open, high, low, close, volume, origin: time.slice() };
};

export interface Wanted {
  symbol: string;
  interval: number;
  /** Undefined for all that the source has. */
  from?: number;
  /** Undefined for up to the last closed bar. */
  to?: number;
  /** When the next payment of funding is expected. The bar that closes then waits a little for its rate. */
  fundingDue?: number;
  /** Where a long download keeps what it has fetched. */
  spool?: Spool;
  onProgress(fraction: number): void;
}

export interface Fetched {
  /** Closed bars as they were traded, oldest first. */
  frame: Frame;
  /** The splits and dividends that the source lists, but for those in doubt. */
  actions: Adjustment[];
  instrument: Instrument;
  class?: string;
  notes: Message[];
  /** What the user must be warned of, once. */
  doubts: Message[];
}

/** One visit to a source. All its symbols are cut at the same closed bar, where the source has one clock. */
export interface Provider {
  /** The source's own spelling of a symbol. */
  resolve(symbol: string): Promise<string>;
  bars(wanted: Wanted): Promise<Fetched>;
  /** As they were sent, sound or not. Null for an instrument that pays none. */
  funding(symbol: string, from: number, to: number): Promise<FundingRates | null>;
  /** Two fetches of one bar may differ by this fraction, from rounding alone. */
  noise: number;
}

export type OpenProvider = (caller: Caller) => Provider;
