// The one place where a backtest is put together. The CLI, the window, the exports and a training all show its result.
import { isDeepStrictEqual } from 'node:util';
import type { Period } from '../contract/backtest-request';
import type { Dataset } from '../contract/datasets';
import { type Basis, basisOf } from '../contract/made-on';
import { message, type Text } from '../contract/messages';
import type { Metrics } from '../contract/metrics';
import type { AccountConfig, Range } from '../contract/results';
import { formatTime } from '../contract/time';
import type { Criteria } from '../contract/verdict';
import { BarRule, type Market } from '../market/bars';
import { describeRows, firstRowFrom, type Rows } from '../market/ranges';
import { buyAndHold, type Ledger, runLedger } from '../trading/ledger';
import { metricsOf } from '../trading/metrics';
import type { BasketAccount } from '../trading/portfolio/allocation';
import type { Trade } from '../trading/trade-log';
import { rangesOf, shareRanges, spanOf } from './backtest-ranges';
import { basketWarnings, leverageWarnings, lotWarnings, spreadWarnings } from './cost-warnings';
import { overlapsSeen, unseenRows } from './in-sample';
import type { NamedRows, Provenance, Signals, SignalSource } from './signals';
import { stopWarnings } from './stop-warnings';

/** The accounts of one range. Each starts flat, with the full capital. */
export interface RangeLedgers {
  strategy: Ledger;
  benchmark: Ledger;
  compared: Ledger[];
}

export interface RangeResult extends Pick<NamedRows, 'name' | 'isPart'> {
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
  /** Those laid over it. `inSampleOn` names the ranges of which its model saw some. */
  compared: { title: string; inSampleOn: string[] }[];
  /** Its own, and then each compared source's. Null where no bars are out of sample. */
  records: (OutOfSampleRecord | null)[];
  warnings: Text[];
}

/** Where one of a basket's sources gives weights and the other positions, they have no sizing to share. */
function ownSizing(shown: SignalSource, other: SignalSource): 'positions' | 'weights' | null {
  const [theirs, own] = [shown, other].map(({ accounting }) => accounting.portfolio?.allocation === 'none');
  if (theirs === own || !other.accounting.portfolio) return null;
  return theirs ? 'positions' : other.segments.length === 0 ? 'weights' : null;
}

/** The account that a source trades with when it is laid over the one shown, or is that one. */
function accountBeside(shown: SignalSource, other: SignalSource): AccountConfig {
  if (!ownSizing(shown, other)) return shown.accounting;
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
  /** Narrows the source's own ranges. */
  period?: Period;
  /** Of the same market. They trade these ranges with these costs and sizing, or the curves could not be compared. */
  compared?: Signals[];
}

export function runBacktest(signals: Signals, options: BacktestOptions = {}): BacktestResult {
  const { source, market, series } = signals;
  const { accounting } = source;
  const { compared: asked = [] } = options;
  const own = options.ranges?.filter(({ start, end }) => start < end) ?? rangesOf(signals, options.period);
  const { ranges: cuts, kept: compared, shared } = shareRanges(signals, own, asked);
  const span = shared ?? spanOf(cuts);
  const record = recordOf(signals, span, source);

  const metricsOfLedger = (ledger: Ledger): Metrics => metricsOf(market, accounting, ledger);
  const ranges = cuts.map(({ name, isPart, start, end }): RangeResult => {
    const rows = { start, end };
    const [strategy, ...others] = [signals, ...compared].map((one) =>
      runLedger(market, accountBeside(source, one.source), one.series.positions, rows),
    );
    const benchmark = buyAndHold(market, accounting, rows);
    return {
      name,
      isPart,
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
    ...asked.flatMap((other) => {
      const gives = ownSizing(source, other.source);
      // What is wrong with the bars is told once.
      const isNew = (warning: Text): boolean => !source.warnings.some((told) => isDeepStrictEqual(told, warning));
      const own = compared.includes(other)
        ? [
            ...(gives ? [message('compared-keeps-sizing', { gives })] : []),
            ...warningsOn(other, [headline.range]).filter(isNew),
          ]
        : [message('compared-left-out')];
      return own.map((warning) => message('of-compared', { name: other.source.title, warning }));
    }),
  ];
  return {
    ...{ source, market, series, ranges, headline, warnings },
    basis: basisOf(source.dataset, accounting),
    compared: compared.map((other) => ({
      title: other.source.title,
      inSampleOn: cuts
        .filter((rows) => overlapsSeen(other.series.provenance.seen, market, rows))
        .map(({ name }) => name),
    })),
    records: [record, ...compared.map((other) => recordOf(other, record?.rows ?? span, source))],
  };
}
