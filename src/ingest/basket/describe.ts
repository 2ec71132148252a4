// A basket's record. All but its name, source and own notes follows from its members.
import { proposalCount } from '../../contract/baskets';
import { quoteCurrencyIn } from '../../contract/currency';
import type { BasketMember, Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import type { Instrument } from '../../contract/instrument';
import { type Code, type Fields, message, type Message, type Text } from '../../contract/messages';
import { type SomeSymbols, someSymbols } from '../../contract/messages/basket-data';
import type { RowFinding } from '../../contract/messages/ingest';
import { isDaily } from '../../contract/trading-dates';
import { barAt, type Bars } from '../../market/bars';
import { hasEnded } from '../../market/basket';
import { parseTime } from '../../market/clock';
import { hashOf } from '../../workspace/hash';
import { commonest } from '../shared/statistics';
import { has, isWarning, warning } from '../shared/stored-notes';
import { FEW_BARS } from './one-interval';

export type NewBasket = Pick<Dataset, 'name' | 'source'> &
  Partial<Pick<Dataset, 'notes' | 'reading' | 'sample' | 'appended' | 'updates' | 'resampledFrom'>>;

/** What the record says of the index. */
export type Extent = Pick<Dataset, 'bars' | 'first' | 'last'>;

export const extentOf = (index: Bars): Extent => ({
  bars: index.time.length,
  first: barAt(index, 0),
  last: barAt(index, index.time.length - 1),
});

function instrumentOf(members: BasketMember[]): Instrument {
  const usual = <Key extends keyof Instrument>(key: Key) =>
    commonest(members.map(({ instrument }) => instrument[key])).item as Instrument[Key];
  // The index of daily bars sits on trading dates, at midnight in UTC.
  const clock = isDaily(members[0])
    ? { zone: 'UTC', dayEnd: '00:00' }
    : { zone: usual('zone'), dayEnd: usual('dayEnd') };
  return { ...clock, currency: usual('currency'), multiplier: 1, daysPerYear: usual('daysPerYear'), costs: {} };
}

/** Findings that change no bar. */
const HARMLESS: RowFinding[] = ['title', 'blank', 'totals', 'otherSymbol', 'outOfOrder', 'spike'];
const isRepair = (note: Text): boolean =>
  has(note, 'note-on-files')
    ? isRepair(note.fields.note)
    : has(note, 'rows-found') && !HARMLESS.includes(note.fields.finding);

const NOTED_COLUMNS = 10;
type OnSymbols = { [Own in Code]: SomeSymbols extends Fields[Own] ? Own : never }[Code];

/** What a reader of the basket's report would otherwise find only in its members'. */
function sumUp(members: BasketMember[], { last }: Extent): Message[] {
  const symbolsOf = (test: (member: BasketMember) => unknown) =>
    someSymbols(members.filter(test).map(({ name }) => name));
  function where(code: OnSymbols, test: (member: BasketMember) => unknown, most = Infinity): Message[] {
    const fields = symbolsOf(test);
    return fields.count > 0 && fields.count <= most ? [{ code, fields }] : [];
  }
  // Trading dates line up whatever the clocks.
  const notAll = isDaily(members[0]) ? 0 : members.length - 1;
  const unshared = [...new Set(members.flatMap(({ columns }) => columns))]
    .map((column) => ({ column, having: symbolsOf(({ columns }) => columns.includes(column)) }))
    .filter(({ having }) => having.count < members.length);
  return [
    ...[
      ...where('members-warned', ({ notes }) => notes.some(isWarning)),
      ...where('members-short', ({ bars }) => bars < FEW_BARS, members.length - 1),
      ...where('members-stamps-differ', ({ reading }) => reading?.found?.atClose, notAll),
      ...where('members-zones-differ', ({ zoneAssumed }) => zoneAssumed, notAll),
    ].map(warning),
    ...where('members-proposed', proposalCount),
    ...where('members-repaired', ({ notes }) => notes.some(isRepair)),
    ...where('members-ended', (one) => hasEnded(parseTime(one.last.time), parseTime(last.time), one.interval)),
    ...where(
      'members-look-like-pairs',
      ({ name, instrument }) => instrument.currency === 'USD' && !(quoteCurrencyIn([name]) ?? 'USD').includes('USD'),
    ),
    ...unshared.slice(0, NOTED_COLUMNS).map((fields) => message('column-not-in-all', fields)),
  ].map((note) => message('members-summary', { note }));
}

/** @param members in the order of their symbols, and as the schema gives them, since the hash depends on the order of their fields */
export function describeBasket(
  { notes = [], reading, ...details }: NewBasket,
  members: BasketMember[],
  extent: Extent,
): Dataset {
  const [simulated, real] = [true, false].map((is) =>
    someSymbols(members.filter((one) => one.simulated === is).map(({ name }) => name)),
  );
  if (simulated.count > 0 && real.count > 0) throw new UserError('members-partly-simulated', { simulated, real });
  const [{ interval, columns, createdAt }] = members;
  const found = {
    clock: 'UTC',
    atClose: false,
    interval,
    atMid: false,
    dateShift: isDaily({ interval }) ? 0 : undefined,
  };
  return {
    ...details,
    hash: hashOf(members.map((one) => [one.name, one.hash, one.instrument, one.class, one.adjustments, one.realJumps])),
    ...{ bars: extent.bars, first: extent.first, last: extent.last, interval },
    columns: columns.filter((column) => members.every((one) => one.columns.includes(column))),
    leaks: [...new Set(members.flatMap(({ leaks = [] }) => leaks))],
    instrument: instrumentOf(members),
    hasAdjustedClose: false,
    adjustments: [],
    simulated: simulated.count > 0,
    reading: { ...reading, found },
    notes: [...notes.filter((note) => !has(note, 'members-summary')), ...sumUp(members, extent)],
    createdAt,
    members,
  };
}
