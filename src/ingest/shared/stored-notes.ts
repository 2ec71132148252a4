// What later work needs from a dataset's quality report. Only format 1 stored its notes as sentences.
import type { Dataset } from '../../contract/datasets';
import type { Found } from '../../contract/importing';
import type { Instrument } from '../../contract/instrument';
import { type Code, type Fields, message, type Message, type Text } from '../../contract/messages';
import { HOUR } from '../../contract/time';
import { offsetName } from '../../market/clock';
import { parseInterval } from '../../market/intervals';

/** How a dataset's first files were written. Format 1 tells it only in the sentences of its report. */
export function foundIn({ reading, notes, interval }: Pick<Dataset, 'reading' | 'notes' | 'interval'>): Found {
  if (reading?.found) return reading.found;
  const report = notes.filter((note) => typeof note === 'string').join('\n');
  const [, stated] =
    /^(?:The file says that its times are in|Read as .* on the clock of) (\S+?)[,.]\B/m.exec(report) ?? [];
  const [, hours] = /^UTC([+-].+)/.exec(stated ?? '') ?? [];
  const [, moved] = /^Times marked the close of each bar, and were moved back by (\w+)/m.exec(report) ?? [];
  return {
    clock: hours ? offsetName(Number(hours) * HOUR) : (stated ?? reading?.zone ?? 'UTC'),
    atClose: moved !== undefined,
    interval: moved ? parseInterval(moved) : /^[\d,]+ trades? became /m.test(report) ? null : interval,
    atMid: false,
  };
}

/** An instrument whose zone only followed that of its files follows it still. */
export function withFilesZone(instrument: Instrument, before: string, now = before): Instrument {
  const { zone, dayEnd, hours, flatByClose } = instrument;
  return zone === before && dayEnd === '00:00' && !hours && !flatByClose ? { ...instrument, zone: now } : instrument;
}

export const has = <Own extends Code>(note: Text, code: Own): note is { code: Own; fields: Fields[Own] } =>
  typeof note !== 'string' && note.code === code;

export const warning = (cause: Text): Message => message('import-warning', { cause });

export function isWarning(note: Text): boolean {
  if (typeof note === 'string') return note.includes('Warning: ');
  return has(note, 'note-on-files') || has(note, 'members-summary')
    ? isWarning(note.fields.note)
    : note.code === 'import-warning';
}

/** What a note says of the zone that times with none were read in; undefined if it says nothing of that. */
export function zoneNoted(note: Text): string | undefined {
  if (typeof note === 'string')
    return /The times name no zone, and were (?:read as (\S+) time|taken as (UTC))/.exec(note)?.slice(1).join('');
  if (has(note, 'note-on-files')) return zoneNoted(note.fields.note);
  if (has(note, 'zone-corrected')) return note.fields.to;
  return has(note, 'zone-given') ? note.fields.zone : has(note, 'zone-assumed') ? 'UTC' : undefined;
}

const EARLIER_WARNINGS = 5;

/** The first import's report stays, and the last append's. Of the appends between, only the latest warnings do. */
export function notesAfterAppend(earlier: Text[], latest: Text[]): Text[] {
  const count = earlier.findIndex((note) =>
    typeof note === 'string' ? note.startsWith('Appended ') : note.code === 'bars-appended',
  );
  if (count < 0) return [...earlier, ...latest];
  const repeated = new Set(latest.map((note) => JSON.stringify(note)));
  const warnings = earlier.slice(count).filter((note) => isWarning(note) && !repeated.has(JSON.stringify(note)));
  return [...earlier.slice(0, count), ...latest, ...warnings.slice(0, EARLIER_WARNINGS)];
}

/** The dataset that these bars were resampled from, as it was called then. */
export const resampledFrom = ({ source }: Pick<Dataset, 'source'>): string | null =>
  has(source, 'source-resampled') ? source.fields.name : null;

export const sourceAfterAppend = (source: Text, last: Text): Message =>
  message('source-appended', { first: has(source, 'source-appended') ? source.fields.first : source, last });
