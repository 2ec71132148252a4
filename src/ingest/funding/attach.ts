// Funding rates from a file or an extra column, checked against a dataset's bars and stored for its instrument.
import { basename } from 'node:path';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import type { ValueFlags } from '../../contract/importing';
import type { Funding, Instrument } from '../../contract/instrument';
import { isSeries } from '../../contract/joins';
import { message, type Text } from '../../contract/messages';
import { DAY, formatTime, HOUR, SECOND } from '../../contract/time';
import type { Bars } from '../../market/bars';
import { YEAR } from '../../market/calendar';
import { parseTime } from '../../market/clock';
import type { FundingRates } from '../../market/funding';
import { saveFunding } from '../../workspace/funding';
import { withScratch } from '../../workspace/scratch';
import type { Store } from '../../workspace/store';
import { words } from '../3-detect/column-names';
import { warning } from '../shared/stored-notes';

/** The usual time between payments, and then the others that exchanges use. */
const PERIODS = [8, 4, 2, 1].map((hours) => hours * HOUR);
/** Exchanges cap one payment at 3% or 4%. The usual rate is 0.01%, which a file in percent writes as 0.01. */
export const HIGHEST_RATE = 0.05;
const HIGHEST_USUAL_RATE = 0.002;

const median = (values: number[]): number => Float64Array.from(values).sort()[values.length >> 1] ?? 0;

/** Exchanges stamp a payment some milliseconds after its hour, which would put it in the next bar. */
export function inOrder(source: string, written: FundingRates): FundingRates {
  const rates = new Map<number, number>();
  for (const [stamp, rate] of written) {
    const time = Math.round(stamp / SECOND) * SECOND;
    if ((rates.get(time) ?? rate) !== rate) throw new UserError('funding-repeats', { source, time });
    rates.set(time, rate);
  }
  return [...rates].sort(([a], [b]) => a - b);
}

/** @param span of the bars, from the first open to the last close */
async function store(workspace: Store, source: string, written: FundingRates, span: number[]): Promise<Funding> {
  const rates = inOrder(source, written);
  if (rates.length === 0) throw new UserError('funding-empty', { source });
  const [[first], [last]] = [rates[0], rates[rates.length - 1]];
  if (!rates.some(([time]) => time > span[0] && time <= span[1]))
    throw new UserError('funding-outside-bars', { source, first, last, from: span[0], to: span[1] });
  const sizes = rates.map(([, rate]) => Math.abs(rate));
  const usual = median(sizes);
  const tooHigh = usual > HIGHEST_USUAL_RATE ? usual : sizes.find((size) => size > HIGHEST_RATE);
  if (tooHigh) throw new UserError('funding-too-high', { source, rate: tooHigh });
  return storeRates(workspace, source, rates);
}

/** @param rates at least one, in order */
export async function storeRates(workspace: Store, source: string, rates: FundingRates): Promise<Funding> {
  const [[first], [last]] = [rates[0], rates[rates.length - 1]];
  const steps = rates.slice(1).map(([time], row) => time - rates[row][0]);
  const every = median(steps) || PERIODS[0];
  // An exchange may move between one hour and eight, and that leaves no gap.
  const gaps = steps.flatMap((step, row) =>
    step > Math.max(DAY, 3 * every) ? [{ from: formatTime(rates[row][0]), to: formatTime(rates[row + 1][0]) }] : [],
  );
  return {
    id: await saveFunding(workspace, rates),
    source,
    count: rates.length,
    first: formatTime(first),
    last: formatTime(last),
    every,
    longestGap: steps.reduce((longest, step) => Math.max(longest, step), 0),
    gaps: gaps.length > 0 ? gaps : undefined,
    annualRate: (rates.reduce((sum, [, rate]) => sum + rate, 0) * YEAR) / (last - first + every),
  };
}

export async function fundingOfFile(
  workspace: Store,
  file: string,
  dataset: Dataset,
  flags: ValueFlags = {},
): Promise<Funding> {
  // The readers of tables are loaded on first use.
  const { readFundingFile } = await import('./read-file');
  const { rates, skipped } = await withScratch(workspace, (scratch) =>
    readFundingFile(file, flags, dataset.symbol, scratch),
  );
  const span = [parseTime(dataset.first.time), parseTime(dataset.last.time) + (dataset.interval ?? 0)];
  return { ...(await store(workspace, basename(file), rates, span)), ...(skipped > 0 && { skipped }) };
}

/** A column has a rate only on the bars where one is paid, or else repeats it on every bar until the next. */
function ratesOfColumn(column: string, { time, columns }: Bars, interval: number | null): FundingRates {
  const values = columns.get(column);
  if (!values) throw new UserError('funding-no-column', { column, columns: [...columns.keys()] });
  const rows = [...values.keys()].filter((row) => values[row]);
  // A bar that spans several payments holds their sum.
  if (interval !== null && interval > PERIODS[0]) return rows.map((row) => [time[row] + interval, values[row]]);
  const runsOn = rows.filter((row) => values[row - 1]);
  if (runsOn.length <= rows.length / 2) return rows.map((row) => [time[row], values[row]]);

  const periodOf = (row: number, period: number): number => Math.floor(time[row] / period);
  const changes = runsOn.filter((row) => values[row] !== values[row - 1]);
  const period = PERIODS.find((period) => changes.every((row) => periodOf(row, period) > periodOf(row - 1, period)));
  if (!period) throw new UserError('funding-column-unsteady', { column });
  const firsts = rows.filter((row) => row === 0 || periodOf(row, period) > periodOf(row - 1, period));
  return firsts.map((row) => [periodOf(row, period) * period, values[row]]);
}

export async function fundingOfColumn(workspace: Store, column: string, bars: Bars, interval: number | null) {
  const span = [bars.time[0], bars.time[bars.time.length - 1] + (interval ?? 0)];
  return { ...(await store(workspace, column, ratesOfColumn(column, bars, interval), span)), isColumn: true };
}

interface Imported extends Pick<Dataset, 'interval' | 'notes' | 'reading'> {
  instrument: Instrument;
}

/**
 * Rates that came from a column follow the bars as they change. A new dataset takes up a column of funding rates
 * unasked only if it is paid every eight hours: one that changes more often may be a forecast of the next payment.
 */
export async function withColumnFunding<Details extends Imported>(
  workspace: Store,
  bars: Bars,
  details: Details,
  isNew = false,
): Promise<Details> {
  const { instrument, interval, notes } = details;
  const found = isNew ? [...bars.columns.keys()].find((name) => /^funding ?(?:rate)?$/.test(words(name))) : undefined;
  const column = instrument.funding?.isColumn ? instrument.funding.source : found;
  if (column === undefined || isSeries(details)) return details;
  const noting = (note: Text): Details => ({ ...details, notes: [...notes, note] });
  try {
    const funding = await fundingOfColumn(workspace, column, bars, interval);
    if (found && funding.every !== PERIODS[0]) return noting(warning(message('funding-column-unused', { column })));
    return { ...details, instrument: { ...instrument, funding } };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return noting(warning(message('funding-column-unused', { column, cause: error.reason })));
  }
}
