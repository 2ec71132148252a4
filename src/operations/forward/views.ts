// A forward test's journal as a table, and as charts.
import { UserError } from '../../contract/errors';
import type { Result } from '../../contract/operations';
import { parseTime } from '../../market/clock';
import type { JournalEntry } from '../../simulation/forward/journal';
import type { Terms } from '../../simulation/forward/terms';
import type { FeedBar } from '../../simulation/session/slice';
import type { ForwardFolder } from '../../workspace/forward';
import { rangeInMoney } from './status';

const [MOST_CANDLES, MOST_CANDLE_CELLS, MOST_POINTS] = [500, 10_000, 400];
/** The range is drawn this much further than the profit, and at least this many bars. */
const [AHEAD, LEAST_AHEAD] = [0.25, 20];

/** A line for each bar: in a basket, for each member that had one. */
export async function journalTable(folder: ForwardFolder): Promise<Result<'forwardJournal'>> {
  const { dataset, accounting } = await folder.readTerms();
  const members = new Map(dataset.members?.map(({ name }, member) => [name, member]));
  const hasWeights = Boolean(dataset.members || accounting.volTarget);
  const names = [
    'position',
    ...(hasWeights ? ['weight'] : []),
    'decided',
    'late',
    'price',
    'units',
    'netProfit',
    'refits',
  ];
  const columns = names.map((name) => ({ name, values: [] as (number | string)[] }));
  const [time, symbol]: [number[], string[]] = [[], []];
  for (const { value: entry } of folder.journal<JournalEntry>().from(0)) {
    const at = parseTime(entry.time);
    for (const bar of entry.bars) {
      const { position, weight = 0, units } = entry.holdings[members.get(bar.symbol ?? '') ?? 0];
      const price = bar.close / (bar.adjustment ?? 1);
      const rest = [entry.decidedAt, Number(entry.late), price, units, entry.netProfit, entry.model];
      [position, ...(hasWeights ? [weight] : []), ...rest].forEach((value, column) =>
        columns[column].values.push(value),
      );
      time.push(at);
      if (bar.symbol !== undefined) symbol.push(bar.symbol);
    }
  }
  return { time: Float64Array.from(time), symbol: dataset.members && symbol, columns };
}

type Charts = Result<'forwardCharts'>;

/** One instrument's latest, at the level of the last. */
function candlesOf(folder: ForwardFolder, { dataset, history }: Terms, symbol?: string): Charts['candles'] {
  const member = symbol === undefined ? 0 : (dataset.members?.findIndex(({ name }) => name === symbol) ?? -1);
  if (member < 0) throw new UserError('slice-symbol', { symbol: symbol ?? '' });
  const [own, most] = [
    dataset.members?.[member].name,
    Math.min(MOST_CANDLES, Math.max(60, MOST_CANDLE_CELLS / history.length)),
  ];
  const found: { bar: FeedBar; position: number | null; late: boolean }[] = [];
  let rows = 0;
  for (const { bars, holdings, late } of folder.journal<JournalEntry>().backwards()) {
    if (++rows > most) break;
    const bar = bars.find((one) => one.symbol === own);
    if (bar) found.push({ bar, position: holdings[member].weight ?? holdings[member].position, late });
  }
  if (rows <= most) found.push(...history[member].toReversed().map((bar) => ({ bar, position: null, late: false })));
  const level = found[0]?.bar.adjustment ?? 1;
  return found.reverse().map(({ bar: { time, open, high, low, close }, ...rest }) => ({
    ...{ time, open: open / level, high: high / level, low: low / level, close: close / level, ...rest },
  }));
}

/** Each line of the journal has its totals, so lines from all over it give the curve, however long it is. */
function profitOf(folder: ForwardFolder, start: number): Charts['profit'] {
  const journal = folder.journal<JournalEntry>();
  const { end, last } = journal;
  const spread = (): JournalEntry[] =>
    Array.from({ length: MOST_POINTS }, (_, at) => journal.at(Math.floor(((end - 1) * at) / (MOST_POINTS - 1))));
  const entries = (last?.totals.bars ?? 0) > MOST_POINTS ? spread() : Array.from(journal.from(0), ({ value }) => value);
  const points = entries.filter((entry, at) => entry.totals.bars !== entries[at - 1]?.totals.bars);
  return {
    bars: [0, ...points.map(({ totals }) => totals.bars)],
    time: [start, ...points.map(({ time }) => parseTime(time))],
    net: [0, ...points.map(({ netProfit }) => netProfit)],
    onTime: [0, ...points.map(({ netProfit, totals }) => netProfit - totals.lateProfit)],
  };
}

export async function chartsOf(folder: ForwardFolder, symbol?: string): Promise<Charts> {
  const [{ expectation, capital, after }, terms] = [await folder.readRecord(), (await folder.readTerms()) as Terms];
  const profit = profitOf(folder, after);
  const count = profit.bars[profit.bars.length - 1];
  const reach = count + Math.max(LEAST_AHEAD, AHEAD * count);
  // Closer together at the start, where the range bends most.
  const bars = Array.from({ length: 41 }, (_, at) => reach * (at / 40) ** 2);
  const ranges = expectation && bars.map((at) => rangeInMoney(expectation, capital, at));
  const [low, middle, high] = (['low', 'middle', 'high'] as const).map(
    (side) => ranges?.map((range) => range[side]) ?? [],
  );
  return { candles: candlesOf(folder, terms, symbol), profit, range: ranges && { bars, low, middle, high } };
}
