/** The codes and fields of messages that only a program can meet, when it calls the library. */
export interface LibraryMessages {
  'unknown-option': { option: string; known: string[] };
  /** A copy, or a look-alike, of a value that the library hands out. */
  'not-from-library': { kind: 'bars' | 'model' | 'study' };
  'not-a-table': { what: 'bars' | 'positions' };
  'column-lengths-differ': { column: string; length: number; first: string; expected: number };
  'option-not-for-loaded-bars': { option: string };
  'positions-wrong-length': { length: number; bars: number; members: number };
  'bad-position': { index: number; value: string };
  'bars-were-sorted': object;
  'study-of-other-bars': object;
  'setting-needs-workspace': { key: string };
  'trials-not-counted': object;
  'bar-lacks-field': { field: string };
  'bad-session-state': object;
  'session-prices-differ': { time: string };
  'session-in-sample': { to: string };
}
