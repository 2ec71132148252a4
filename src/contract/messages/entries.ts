import type { Text } from './text';

interface Typed {
  text: string;
}
/** `readings` are the ways to write each thing that it may mean. */
type Ambiguous = Typed & { readings: string[] };

/** The codes and fields of messages about what a user has typed into a field or a flag. */
export interface EntryMessages {
  /** `expects` completes "must be …". */
  'entry-refused': { expects: string; fraction?: boolean };
  /** Names the setting whose entry was refused, where no field does. */
  'setting-unread': { key: string; cause: Text };
  'number-ambiguous': Ambiguous;
  'not-a-fraction': Typed;
  'list-ambiguous': Typed;
  'bad-time-of-day': Typed;
  'time-ambiguous': Ambiguous;
  'bad-hours': Typed;
  'sessions-overlap': Typed;
  'date-ambiguous': Ambiguous;
  'not-a-zone': { zone: string };
  'zone-ambiguous': Ambiguous;
  /** It may hold a password, so it is not quoted. */
  'bad-queue-address': { problem: 'form' | 'escape' | 'option' };
}
