// The one place where a backtest is put together. The CLI, the window, the exports and a training all show its result.
import type { Dataset } from '../contract/datasets';
import { UserError } from '../contract/errors';
import { type Basis, basisOf } from '../contract/made-on';
import { message, type Text } from '../contract/messages';
import type { Metrics } from '../contract/metrics';
import type { AccountConfig, Range } from '../contract/results';
import { formatTime } from '../contract/time';
import type { Criteria } from '../contract/verdict';
import { BarRule, type Market } from '../market/bars';
import { parseTime } from '../market/clock';
import { describeRows, firstRowFrom, type Rows, rowsBetween } from '../market/ranges';
import { fixedZoneOf } from '../market/trading-dates';
import { buyAndHold, type Ledger, runLedger } from '../trading/ledger';
import { metricsOf } from '../trading/metrics';
import type { BasketAccount } from '../trading/portfolio/allocation';
import type { Trade } from '../trading/trade-log';
import { basketWarnings, leverageWarnings, lotWarnings, spreadWarnings } from './cost-warnings';
import { overlapsSeen, seenRows, unseenRows } from './in-sample';
import type { NamedRows, Provenance, Signals, SignalSource } from './signals';
import { stopWarnings } from './stop-warnings';

/** The accounts of one range. Each starts flat, with the full capital. */
export interface RangeLedgers {
  strategy: Ledger;
  benchmark: Ledger;
  compared: Ledger[];
}

export interface RangeResult {
  name: NamedRows['name'];
  range: Range;
  /** It is exactly the bars that are judged, which is true of one range at most. */
  outOfSample: boolean;
  metrics: Metrics;
  buyAndHold: Metrics;
  compared: Metrics[];
  ledgers: RangeLedgers;
}

/** What a verdict is given on. */
export interface OutOfSampleRecord extends Provenance {
  dataset: Dataset;
  market: Market;
  accounting: AccountConfig;
  criteria: Criteria;
  positions: ArrayLike<number>;
  rows: Rows;
  /** All that could have been judged, of which `rows` may be a chosen part. */
  within: Rows | null;
}

export interface BacktestResult extends Signals {
  basis: Basis;
  /** In time order, with no gap. */
  ranges: RangeResult[];
  /** The range that is out of sample, or else the last. */
  headline: RangeResult;
  /** Those laid over it. `inSample`: its model saw some of the headline range. */
  compared: { title: string; inSample: boolean }[];
  /** Its own, and then each compared source's. Null where no bars are out of sample. */
  records: (OutOfSampleRecord | null)[];
  warnings: Text[];
}

/** A source's own ranges. Other bars are cut where what its model saw begins and ends, so that none mixes the two. */
function defaultRanges({ source: { title, ranges }, market, series }: Signals): NamedRows[] {
  const { seen } = series.provenance;
  const bars = market.bars.time.length;
  const misfit = ranges?.find(
    ({ start, end }, i) => start !== (ranges[i - 1]?.end ?? Math.max(0, start)) || end <= start || end > bars,
  );
  if (misfit) throw new UserError('range-does-not-fit', { name: title, range: misfit.name });
  // A model that was trained further from another may have test bars that its parent saw.
  if (ranges?.every((rows) => rows.name !== 'test' || !overlapsSeen(seen, market, rows))) return ranges;
  if (!seen) return [{ name: 'all', start: 0, end: bars }];
  const { start, end } = seenRows(seen, market);
  return [
    { name: 'earlier', start: 0, end: start },
    { name: 'overlap', start, end },
    { name: 'later', start: end, end: bars },
  ];
}

/** The times that were asked for. @param zone that of times which name none */
export function periodOf({ source, market }: Signals, asked: { from?: string; to?: string; zone?: string }): NamedRows {
  const zone = asked.zone ?? fixedZoneOf(market, source.dataset.reading) ?? 'UTC';
  const [from, to] = [asked.from, asked.to].map((time) => (time === undefined ? time : parseTime(time, zone)));
  return { name: 'period', ...rowsBetween(market.bars.time, from, to) };
}

/** Where a basket's source gives weights, it has no sizing to share, and a model's positions are not weights. */
const keepsOwnSizing = (shown: SignalSource, { accounting: { portfolio } }: SignalSource): boolean =>
  shown.accounting.portfolio?.allocation === 'none' && portfolio !== undefined && portfolio.allocation !== 'none';

/** The account that a source trades with when it is laid over the one shown, or is that one. */
function accountBeside(shown: SignalSource, other: SignalSource): AccountConfig {
  if (!keepsOwnSizing(shown, other)) return shown.accounting;
  const [shared, own] = [shown.accounting, other.accounting] as BasketAccount[];
  const portfolio = {
    ...own.portfolio,
    fillsAtNextClose: shared.portfolio.fillsAtNextClose,
    members: shared.portfolio.members,
  };
  return { ...shared, volTarget: own.volTarget, maxLeverage: own.maxLeverage, portfolio };
}

/** @param source whose costs and criteria it is judged by */
function recordOf(
  { series, market, source: own }: Signals,
  shown: Rows,
  source: SignalSource,
): OutOfSampleRecord | null {
  const { positions, provenance } = series;
  const [{ dataset, criteria }, accounting] = [source, accountBeside(source, own)];
  const [rows, within] = [shown, series.rows].map((all) => unseenRows(provenance.seen, market, all));
  return rows && { dataset, market, accounting, criteria, positions, rows, within, ...provenance };
}

/** What a reader must know before trusting these signals on these rows. */
export function warningsOn({ source, market, series }: Signals, rows: Rows[]): Text[] {
  const isInSample = rows.some((some) => overlapsSeen(series.provenance.seen, market, some));
  const inSample = isInSample && source.inSampleWarning ? [source.inSampleWarning] : [];
  return [...source.warnings, ...series.warnings, ...inSample];
}

/** A result of an older Holdout may rest on rules, or on an edit of its dataset, of which no record was kept. */
const storedProfitDiffers = (stored: number | undefined, now: number): Text[] =>
  stored === undefined || Math.abs(stored - now) < 0.005 ? [] : [message('stored-profit-differs', { stored, now })];

/** A user who asked to be flat by the close does not expect a night's gap in the result. */
function heldPastClose({ rules, bars, basket }: Market, { trades }: Ledger): Text[] {
  function rulesAtExit({ exitBar, member = 0 }: Trade): number {
    if (!basket) return rules?.[exitBar] ?? 0;
    const { market, slots } = basket.members[member];
    return market.rules?.[firstRowFrom(slots, basket.origin + exitBar)] ?? 0;
  }
  const late = trades
    .filter((trade) => !trade.open && !trade.exitAtClose && rulesAtExit(trade) & BarRule.overdue)
    .sort((a, b) => a.exitBar - b.exitBar);
  if (late.length === 0) return [];
  return [message('held-past-close', { count: late.length, first: formatTime(bars.time[late[0].exitBar]) })];
}

export interface BacktestOptions {
  /** In place of the source's own. Empty ones are left out. */
  ranges?: NamedRows[];
  /** Of the same market. They trade these ranges with these costs and sizing, or the curves could not be compared. */
  compared?: Signals[];
}

export function runBacktest(signals: Signals, options: BacktestOptions = {}): BacktestResult {
  const { source, market, series } = signals;
  const { accounting } = source;
  const { compared = [] } = options;
  const cuts = (options.ranges ?? defaultRanges(signals)).filter(({ start, end }) => start < end);
  const span = { start: cuts[0].start, end: cuts[cuts.length - 1].end };
  const record = recordOf(signals, span, source);

  const metricsOfLedger = (ledger: Ledger): Metrics => metricsOf(market, accounting, ledger);
  const ranges = cuts.map(({ name, start, end }): RangeResult => {
    const rows = { start, end };
    const [strategy, ...others] = [signals, ...compared].map((one) =>
      runLedger(market, accountBeside(source, one.source), one.series.positions, rows),
    );
    const benchmark = buyAndHold(market, accounting, rows);
    return {
      name,
      range: describeRows(market, rows),
      outOfSample: record?.rows.start === start && record.rows.end === end,
      metrics: metricsOfLedger(strategy),
      buyAndHold: metricsOfLedger(benchmark),
      compared: others.map(metricsOfLedger),
      ledgers: { strategy, benchmark, compared: others },
    };
  });
  const headline = ranges.find(({ outOfSample }) => outOfSample) ?? ranges[ranges.length - 1];

  // Nobody takes the training range for a result, unless it is all that there is.
  const results = ranges.filter((one) => one === headline || (one.name !== 'train' && one.name !== 'validation'));
  const warnings = [
    ...ranges.flatMap(({ metrics }, index) => storedProfitDiffers(cuts[index].storedProfit, metrics.netProfit)),
    ...warningsOn(
      signals,
      results.map(({ range }) => range),
    ),
    ...basketWarnings(accounting, source.dataset.simulated, headline.ledgers.strategy),
    ...spreadWarnings(market, accounting),
    ...leverageWarnings(market, accounting, headline.ledgers.strategy),
    ...lotWarnings(market, accounting, series.positions, headline.range),
    ...stopWarnings(market, accounting, headline.ledgers.strategy),
    ...heldPastClose(market, headline.ledgers.strategy),
    ...compared.flatMap((other) =>
      [
        ...(keepsOwnSizing(source, other.source) ? [message('compared-keeps-sizing')] : []),
        ...warningsOn(other, [headline.range]),
      ].map((warning) => message('of-compared', { name: other.source.title, warning })),
    ),
  ];
  return {
    ...{ source, market, series, ranges, headline, warnings },
    basis: basisOf(source.dataset, accounting),
    compared: compared.map((other) => ({
      title: other.source.title,
      inSample: overlapsSeen(other.series.provenance.seen, market, headline.range),
    })),
    records: [record, ...compared.map((other) => recordOf(other, record?.rows ?? span, source))],
  };
}
