import type { ColumnRole, DateOrder, DecimalMark } from '../importing';
import type { Text } from './text';

/** A row of a file. The file is left out where there is only one. */
export interface Place {
  file?: string;
  /** A downloaded bar has no line, and is numbered by its time. */
  unit: 'line' | 'row' | 'record' | 'time';
  number: number;
}

/** What the quality report counts, in the order in which it lists them. */
// prettier-ignore
export const ROW_FINDINGS = [
  'title', 'blank', 'totals', 'noTime', 'ragged', 'otherSymbol', 'otherSeries', 'missingPrice', 'unreadablePrice', 'notPositive',
  'highUnderLow', 'outsideRange', 'missingVolume', 'signedAmount', 'noSide', 'unreadableExtra', 'missingAdjustment',
  'outOfOrder', 'repeatedHour', 'duplicate', 'conflict', 'spike',
] as const;
export type RowFinding = (typeof ROW_FINDINGS)[number];

export type PackedFormat = 'gzip' | 'zip' | 'xlsx' | 'parquet' | 'feather';
export type OrderLogFormat = 'qsh' | 'qsh-text' | 'lobster';
export type SkippedRecord = 'halt' | 'off-book' | 'replayed' | 'cut-short';
export type QshFault = 'number' | 'price-step' | 'time' | 'amount';

export interface AmbiguousDate {
  place: Place;
  cell: string;
  readings: { order: DateOrder; time: number }[];
}

/** A calendar period, or a length in microseconds. */
export type Period = 'day' | 'week' | 'month' | 'quarter' | number;

interface InFile {
  file: string;
}
interface SampledCell extends InFile {
  cell: string;
  column: string;
  /** The column's, from 1. */
  number: number;
}

/** The codes and fields of messages about reading files and positions. Times and intervals are in microseconds. */
export interface IngestMessages {
  // Unpack and decode
  'no-such-file': { path: string };
  'no-market-file': { paths: string[] };
  'unsupported-file': InFile & { kind: 'xls' | 'archive' | 'binary' };
  'unreadable-file': InFile & { format: PackedFormat };
  'unknown-encoding': { encoding: string };
  'maybe-other-encoding': { cause: Text; encoding: string };
  'wrong-checksum': InFile;
  'invalid-json': InFile & { near?: string };
  'no-room-to-unpack': InFile;
  'archive-too-large': InFile & { ratio: number; bytes: number };
  'file-over-limit': InFile & { limit: 'depth' | 'entries' | 'bytes' | 'line' | 'columns'; most: number };
  'too-many-files': { most: number };
  'dataset-too-large': { limit: 'bars' | 'values'; most: number };
  'skipped-hour': { place: Place; zone: string; wall: number };
  'bad-interval': { text: string };

  // Detect
  'no-rows': InFile & { holds: 'nothing' | 'no-table' | 'no-data' };
  'rows-wider-than-header': InFile & { names: number; cells: number; row: string[] };
  'bad-column-choice': { choice: string };
  'no-such-column': InFile & { wanted: string; columns: string[] };
  'role-given-twice': { role: ColumnRole };
  'no-date-column': InFile & { columns: string[] };
  'no-price-column': InFile & { columns: string[] };
  'several-price-columns': InFile & { role: ColumnRole; numbers: number[] };
  'columns-unclear': InFile & { roles: ColumnRole[]; columns: string[] };
  'not-a-number': SampledCell;
  'bad-join-choice': { choice: string; columns: string[] };
  'bad-row-choice': { choice: string };
  'lone-time-part': InFile & { part: ColumnRole };
  'not-a-date': SampledCell;
  'not-a-time-of-day': SampledCell;
  'am-pm-apart': SampledCell;
  'mixed-date-orders': InFile;
  'ambiguous-date': AmbiguousDate;
  'ambiguous-decimal': { place: Place; cell: string };
  'ambiguous-32nds': { place: Place; cell: string };

  // Read
  'several-series': InFile & { column: string; values: string[]; time: number };
  'bars-and-trades': { files: string[] };
  'symbol-changes': { place: Place; from: string; to: string; column: number };
  'unreadable-rows': { place: Place; cause: Text; count: number };
  'unreadable-time': { cells: string[] };
  'unreadable-number': { cell: string; mark: DecimalMark | 'fraction' };
  'ragged-row': { cells: number; expected: number };
  'no-usable-rows': InFile & { notes: Text[] };

  // Order logs
  'not-an-order-log': InFile & { log: string };
  'order-log-as-ticks': object;
  'order-log-without-trades': InFile;
  'lobster-without-date': InFile;
  'bad-log-line': InFile & { line: number; format: OrderLogFormat };
  'qsh-version': InFile & { version: number };
  'qsh-stream': InFile;
  'qsh-cut-short': InFile;
  'qsh-damaged': InFile & { record?: number; fault: QshFault };

  // Check
  'overlapping-trades': { files: string[] };
  'mixed-intervals': { files: { file: string; interval: number }[] };
  'bars-as-ticks': InFile;
  'interval-does-not-divide': InFile & { interval: number; wanted: number };
  'unsound-bars': { place: Place; count: number; rows: number };
  'conflicting-rows': { count: number; places: Place[] };
  'adjusted-close-changes-scale': { places: Place[] };
  'adjusted-close-unsound': { place: Place; close: number; adjusted: number };
  'stamp-needed': InFile & { interval: number; sign: 'sessions' | 'layout' | 'bell' };
  'clock-runs-back': { place: Place; count: number; mend: 'night' | 'bars' | 'dates' };
  'nights-come-first': InFile;

  // The quality report. These are stored.
  'rows-found': { finding: RowFinding; count: number; places: Place[] };
  'columns-read': { used: Partial<Record<ColumnRole, string>>; unused: string[] };
  'columns-empty': { columns: string[] };
  'column-missing': { column: 'open' | 'high-or-low' | 'volume' };
  'read-in-encoding': { encoding: string };
  'prices-in-fractions': { cell: string; price: number };
  'flat-bars-as-trades': object;
  'nights-moved': { count: number; night: 'friday' | 'sunday' | 'small-hours' };
  'columns-not-joined': { columns: string[] };
  'prices-are-mids': { bid: string; ask: string };
  'prices-are-one-side': { side: string; hasSpread: boolean };
  'newest-first': object;
  'longest-sheet': InFile & { sheet: string };
  'files-empty': { count: number; causes: Text[] };
  'files-not-data': { files: Text };
  'many-files': { first: string; count: number };
  'zone-stated': { zone: string | number };
  'zone-given': { zone: string };
  'zone-assumed': object;
  'hour-written-twice': { time: number; place: Place };
  'moved-to-open': { interval: number };
  'may-be-closes': { interval: number };
  'adjusted-close-by-subtraction': object;
  'adjusted-closes-joined': object;
  'rows-resampled': { rows: number; ticks: boolean; bars: number; interval: number };
  'kept-as-ticks': object;
  'gaps-found': { count: number; intraday: boolean; longest: { length: number; before: number; place: Place }[] };
  'order-log-read': { format: OrderLogFormat; zone: string };
  'order-flow-counted': { events: number; bars: number; interval: number; kinds: string[] };
  'log-records-skipped': { count: number; reason: SkippedRecord };
  'orders-without-trade': { count: number; interval: number };
  'orders-after-last-trade': object;

  // Positions files
  'positions-several-files': InFile & { count: number };
  'positions-column-unclear': InFile & { choices: string[] };
  'positions-column-empty': InFile & { column: string };
  'positions-column-chosen': { used: string; unused: string[] };
  'positions-bad-row': { place: Place; cell: 'time' | 'position' | 'empty'; text?: string };
  'positions-several-symbols': InFile & { symbols: string[]; wanted?: string };
  'positions-zone-needed': InFile;
  'positions-fit-other-zone': InFile & { zone: string; other: string };
  'positions-early-zone': InFile & { zone: string; other: string };
  'positions-early-day-end': { dayEnd: string; zone: string; calendarZone: string };
  'positions-early-dates': object;
  'positions-calendar-days': { calendarZone: string };
  'positions-calendar-days-late': object;
  'positions-taken-as-opens': object;
  'positions-for-periods': { period: Period };
  'positions-sorted': InFile;
  'positions-repeat-times': { count: number; place: Place; refused: boolean };
  'positions-unmatched': { count: number; rows: number };
  'positions-outside-bars': InFile & { dataset: string; first: string; last: string };
}
