// From the files and flags that the user gave, to bars and the instrument that they suggest.
import type { Dataset } from '../../contract/datasets';
import type { Monitor } from '../../contract/events';
import { type Found, type ImportSource, readingFlags, type ReadingOptions } from '../../contract/importing';
import { type Instrument, INSTRUMENT_PRESETS } from '../../contract/instrument';
import type { Text } from '../../contract/messages';
import { sideOfBars } from '../../contract/quotes';
import { adjust } from '../../market/adjust';
import type { Market } from '../../market/bars';
import { zoneOffset } from '../../market/clock';
import { readQuotes } from '../../market/quotes';
import { withScratch } from '../../workspace/scratch';
import type { Store } from '../../workspace/store';
import type { Source } from '../1-unpack/unpack';
import { isAdditive } from '../3-detect/column-names';
import type { Watcher } from '../3-detect/layout';
import type { ReadBars } from '../4-read/import-plan';
import { proposeDaysPerYear } from '../5-check/proposals';
import { noteSpread } from '../5-check/quote-notes';
import { importBars, type MemberFiles } from '../import-bars';
import { foundIn, warning } from '../shared/stored-notes';

/** Tables in memory, which are read in place of `files`. Those then only name them. */
export interface GivenTables {
  tables?: Source[];
}

export interface ImportContext<Where extends Store = string> extends Monitor {
  workspace: Where;
  /** Looks for columns that know later prices, and for prices that nobody could trade at. Each note is a warning. */
  inspect?(market: Market, simulated: boolean): { leaks: string[]; notes: Text[] };
}

export const PLAIN_INSTRUMENT: Instrument = {
  zone: 'UTC',
  currency: 'USD',
  multiplier: 1,
  dayEnd: '00:00',
  daysPerYear: 365,
  costs: {},
};

/** Readers report each block; whoever listens needs only a few a second. */
function throttled({ report, signal }: Monitor): Monitor {
  let [stage, last] = ['', 0];
  return {
    signal,
    report(progress) {
      if (progress.stage === stage && performance.now() - last < 100) return;
      [stage, last] = [progress.stage, performance.now()];
      report(progress);
    },
  };
}

function marketToInspect({ bars, interval, ticks }: ReadBars, instrument: Instrument): Market {
  // Columns that were counted from trades are Holdout's own.
  const columns = new Map([...bars.columns].filter(([name]) => !(ticks && /(buy|sell)_(count|volume)$/.test(name))));
  return { ...adjust({ ...bars, columns }, []), rules: null, interval, instrument };
}

/** Where a dataset does not say how its extra columns were joined, it was by their names alone. */
const joinsByName = ({ columns = [] }: Partial<Dataset>): Found['joins'] =>
  Object.fromEntries(columns.map((name) => [name, isAdditive(name) ? 'sum' : 'last']));

/** Files that are added to a `base` are read as its first were, unless the user says otherwise. */
export async function readSource(
  source: ImportSource & GivenTables & { simulated?: boolean; member?: MemberFiles },
  context: ImportContext<Store>,
  base?: Dataset,
  preview?: Watcher,
) {
  const preset = source.instrument && INSTRUMENT_PRESETS[source.instrument];
  const given = Object.entries(readingFlags.parse(source)).filter(([, value]) => value !== undefined);
  const inherited = base
    ? { ...base.reading, found: { joins: joinsByName(base), ...foundIn(base) } }
    : preset && { zone: preset.zone };
  const options: ReadingOptions = { ...inherited, ...Object.fromEntries(given) };
  zoneOffset(options.zone ?? 'UTC', 0);
  const instrument = base?.instrument ?? preset ?? { ...PLAIN_INSTRUMENT, zone: options.zone ?? 'UTC' };

  const read = await withScratch(context.workspace, (scratch) =>
    importBars(source.tables ?? source.files, {
      options,
      clock: instrument,
      monitor: throttled(context),
      preview,
      scratch,
      member: source.member,
    }),
  );
  const simulated = Boolean(source.simulated || base?.simulated);
  const columns = [...read.bars.columns.keys()];
  const quoted = { instrument, columns, side: read.side, interval: read.interval, reading: { found: read.found } };
  const written = marketToInspect(read, instrument);
  const [spread, side] = [readQuotes(read.bars, quoted, written.adjustment), sideOfBars(quoted)];
  const market = { ...written, quotes: spread?.quotes, instrument: { ...instrument, side } };
  // A series has no prices to check. What it knows of another dataset's is checked when it is joined.
  const inspect = read.found.series ? undefined : context.inspect;
  const { leaks = [], notes = [] } = inspect?.(market, simulated) ?? {};
  const ofSpread = spread || instrument.costs.spread === undefined ? noteSpread(spread, read.bars, side) : [];

  const { dateShift } = read.found;
  const { time } = read.bars;
  const [days, zone] = dateShift === undefined ? [time, instrument.zone] : [time.map((at) => at + dateShift), 'UTC'];
  const daysPerYear = base || preset ? instrument.daysPerYear : proposeDaysPerYear(days, zone);
  return {
    ...read,
    dateShift,
    leaks,
    notes: [...read.notes, ...ofSpread, ...notes.map(warning)],
    options: { ...options, found: read.found },
    instrument: { ...instrument, daysPerYear },
  };
}
export type SourceRead = Awaited<ReturnType<typeof readSource>>;
