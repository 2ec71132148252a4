// The library's types. They import nothing, since they ship to programs that have none of our development packages.
// The compiler holds the engine's own results to them. A time that is a number is in milliseconds since 1970, as a Date's is.

export interface Progress {
  /** Such as "Reading" or "Training". */
  stage: string;
  /** Of this stage, from 0 to 1; null when unknown. */
  fraction: number | null;
  secondsLeft?: number;
  /** Set when a training's curves have gained a point. */
  point?: CurvePoint;
}

export interface JobOptions {
  /** Aborting it rejects the call with the code `cancelled`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Notice {
  code: string;
  message: string;
}

/** A Date, milliseconds since 1970, or ISO 8601 text. */
export type Time = Date | number | string;

export type Cell = number | bigint | string | boolean | Date | null | undefined;

/** Columns by name, an object for each row, or a list for each row. Its columns are told apart as those of a file are. */
export type Table = { readonly [column: string]: ArrayLike<Cell> } | readonly object[];

/** Files, folders or archives; a table; or, to make a basket, bars by symbol. */
export type BarsSource = string | URL | readonly (string | URL)[] | Table | { readonly [symbol: string]: Bars };

export type InstrumentPreset = 'crypto' | 'crypto-perp' | 'us-shares' | 'fx' | 'rts';

/** How a table is to be read, where that cannot be worked out. */
export interface TableOptions {
  /** The zone of times that name none, such as Asia/Tokyo or UTC+3. */
  zone?: string;
  /** The symbol to take from a table that holds several. */
  symbol?: string;
  encoding?: string;
  dateOrder?: 'dmy' | 'mdy' | 'ymd' | 'roc';
}

/** The flags of `holdout import`. */
export interface LoadOptions extends TableOptions, JobOptions {
  /** What messages and saved models call these bars. By default it is the first file's name. */
  name?: string;
  /** Makes bars of this length, such as 1m or 1d; "tick" keeps each trade. */
  interval?: string;
  /** Which end of a bar its time marks. */
  stamp?: 'open' | 'close';
  decimal?: 'point' | 'comma' | '32nds';
  /** Such as `['close=Last']`. */
  column?: string[];
  /** Takes only these rows, such as `Series=EQ`. */
  only?: string;
  night?: 'friday' | 'sunday' | 'calendar';
  /** The values are not prices, and are only for formulas to read through `of()`. */
  series?: boolean;
  /** Makes a basket of files that are named by symbol, or of one long or wide table. */
  basket?: boolean;
  /** The path of a basket's table of instruments. */
  instruments?: string;
  instrument?: InstrumentPreset;
  simulated?: boolean;
  /** Applied in order, once the bars are read. */
  edit?: BarsEdit | BarsEdit[];
  /** Other bars, by the names that formulas give them in `of()`. */
  join?: { readonly [name: string]: Bars };
}

/** The flags of `holdout datasets edit`. */
export interface BarsEdit extends Omit<TableOptions, 'zone' | 'symbol'> {
  /** The one member of a basket to change. */
  symbol?: string;
  instrument?: InstrumentPreset;
  /** The clock of the trading hours and the end of the day. It moves no bar. */
  zone?: string;
  currency?: string;
  multiplier?: number;
  lot?: number;
  rollsPerYear?: number;
  dayEnd?: string;
  daysPerYear?: number;
  /** Such as 9:30-16:00. */
  hours?: string;
  flatByClose?: boolean;
  /** Such as `['rate=0.001', 'slippage=1bp']`. */
  cost?: string[];
  confirmCosts?: boolean;
  side?: 'bid' | 'mid' | 'ask';
  quotes?: boolean;
  volume?: 'units' | 'ticks';
  /** The path of a file of funding rates. */
  funding?: string;
  fundingColumn?: string;
  dropFunding?: boolean;
  /** The dates of proposed splits, rolls and dividends to adjust for, or `['all']`. */
  confirm?: string[];
  /** The dates of jumps that were real moves, or `['all']`. */
  drop?: string[];
  /** Such as `['2020-08-31=4:1']`. */
  split?: string[];
  roll?: string[];
  dividend?: string[];
  force?: boolean;
  class?: string;
  remove?: string[];
  instruments?: string;
}

/** Copies, adjusted for splits and rolls. Changing them changes no result. */
export interface Prices {
  /** When each bar opens. */
  readonly time: Float64Array;
  readonly open: Float64Array;
  readonly high: Float64Array;
  readonly low: Float64Array;
  readonly close: Float64Array;
  readonly volume: Float64Array | null;
  readonly columns: Record<string, Float64Array>;
}

/** Only `loadBars` makes these. A basket's own prices are an index, with a row for each time at which any member has a bar. */
export interface Bars extends Prices {
  readonly name: string;
  /** The same bars have the same hash in a workspace. */
  readonly hash: string;
  readonly length: number;
  /** A bar's length in milliseconds; null for ticks. */
  readonly interval: number | null;
  /** A basket's members, in the order that results use. Empty for one instrument. */
  readonly symbols: string[];
  readonly members: Record<string, Prices>;
  /** The quality report: how the source was read, and what was repaired. */
  readonly notes: Notice[];
  /** Those of the notes that could make a result wrong, and the jumps that wait to be settled. */
  readonly warnings: Notice[];
}

/** The keys of the manual's Settings page, nested or dotted. Text such as "5bp" is read as it is on the command line. */
export interface Settings {
  costs?: { [Cost in keyof Costs]?: number | string };
  fill?: 'next-open' | 'close';
  capital?: number;
  quantity?: number | null;
  volTarget?: number | string | null;
  maxLeverage?: number | null;
  compound?: boolean;
  longOnly?: boolean;
  /** Each is a fraction of the price, or text such as "2atr". */
  stopLoss?: number | string | null;
  takeProfit?: number | string | null;
  trailingStop?: number | string | null;
  minSharpe?: number;
  steps?: number;
  seed?: number;
  threads?: number | null;
  /** Such as "0.6,0.2,0.2", or the two dates where validation and test begin. */
  split?: string;
  folds?: number;
  seeds?: number;
  testFrom?: string;
  [key: string]: unknown;
}

export interface JudgedOptions extends JobOptions {
  settings?: Settings;
  /** How many other strategies, settings or instruments you have tried on these dates. The library does not count them. */
  trials?: number;
}

export interface TrainOptions extends JudgedOptions {
  preset?: string;
  /** Formulas to add to the inputs. */
  feature?: string[];
  /** A model to train further, in place of a preset. */
  fromModel?: Model;
}

export interface StudyOptions extends Omit<TrainOptions, 'fromModel'> {
  /** The values to search, by setting or `preset`. With `samples` set, a range may be given as "LOW..HIGH". */
  vary?: { readonly [key: string]: readonly unknown[] | string };
  /** Rules to show as rivals. */
  against?: string[];
}

/** Exactly one of the keys. */
export type OneOf<Choices> = {
  [Key in keyof Choices]: Pick<Choices, Key> & { [Other in Exclude<keyof Choices, Key>]?: undefined };
}[keyof Choices];

export interface BacktestSources {
  model: Model;
  /** A formula as the position. */
  rule: string;
  /**
   * The position wanted at each bar's close, from -1 to 1; in a basket, each member's in turn, row by row.
   * Or a table or a file of times and positions.
   */
  positions: ArrayLike<number> | Table | string | URL;
  study: Study;
}

export interface Period {
  /** The first time to include. */
  from?: Time;
  /** The first time to leave out. */
  to?: Time;
}

export type BacktestOptions = OneOf<BacktestSources> & Period & TableOptions & JudgedOptions;

/** Rows `start` up to but not including `end`; `from` and `to` cut the same rows by time. */
export interface Range {
  start: number;
  end: number;
  from: string;
  to: string;
  /** For daily and longer bars: the trading dates of the first and the last. */
  dates?: { first: string; last: string };
}

/** The manual's Metrics page defines each. */
export interface Metrics {
  netProfit: number;
  totalReturn: number;
  yearlyReturn: number | null;
  grossProfit: number;
  fees: number;
  slippage: number;
  spread: number;
  impact: number;
  carry: number;
  funding: number;
  sharpe: number | null;
  sortino: number | null;
  calmar: number | null;
  maxDrawdown: number;
  maxDrawdownMoney: number | null;
  drawdownDays: number;
  trades: number;
  winRate: number | null;
  profitFactor: number | null;
  meanTrade: number | null;
  exposure: number;
  peakLeverage: number | null;
  turnover: number;
  breakEvenCost: number | null;
  /** For each null figure, why it is undefined. */
  undefinedBecause: Record<string, string>;
  ruinedAt: string | null;
  /** Set where the verdict is `suspect`: why these figures could not be earned. */
  suspect?: string;
}

export interface Costs {
  perUnit: number;
  rate: number;
  slippage: number;
  spread?: number;
  impact?: number;
  carryLong: number;
  carryShort: number;
}

/** The costs and sizing that a result was made with. */
export interface Accounting {
  fill: 'next-open' | 'close';
  capital: number;
  currency: string;
  multiplier: number;
  costs: Costs;
  /** The costs that nobody has stated. While there are any, no verdict is `edge`. */
  assumed: string[];
  [key: string]: unknown;
}

export interface Verdict {
  verdict: 'edge' | 'unproven' | 'no-edge' | 'suspect';
  heading: string;
  summary: string;
  /** What to do next. */
  next: string;
  reasons: string[];
  /** `edge` needs every one. */
  tests: {
    code: string;
    passed: boolean;
    value?: number | null;
    threshold?: number;
    label: string;
    needs: string;
    figure: string;
  }[];
  /** Those that were declared, and this one. */
  trials: number;
  minSharpe: number;
  probabilisticSharpe: number | null;
  deflatedSharpe: number | null;
  evidence: {
    /** The bars that were judged. They are out of sample. */
    range: Range;
    sharpeInterval: { low: number; high: number } | null;
    [key: string]: unknown;
  };
}

export interface TradeFigures {
  side: 1 | -1;
  entryPrice: number;
  exitPrice: number;
  /** Such as `signal` or `stop-loss`. Null while it is open, and then its exit is a valuation at the last close. */
  exitReason: string | null;
  units: number;
  fees: number;
  /** After every cost. */
  profit: number;
  mae: number;
  mfe: number;
}

export interface Trade extends TradeFigures {
  symbol?: string;
  /** The opening times of the bars in which its first and last fills fell. */
  entryTime: number;
  exitTime: number;
  bars: number;
}

export interface Contribution {
  netProfit: number;
  costs: number;
  trades: number;
  meanWeight: number;
  meanGrossWeight: number;
  latestWeight: number;
}

/** What each member and each class of a basket added. */
export interface Contributions {
  total: Contribution;
  classes: (Contribution & { class: string })[];
  members: (Contribution & { symbol: string })[];
}

/** One account, which starts flat with the full capital. */
export interface RangeResult {
  /** Such as `train`, `test`, `all`, or `period` for the times that were asked for. */
  name: string;
  range: Range;
  metrics: Metrics;
  buyAndHold: Metrics;
  /** Of each bar of the range. */
  time: Float64Array;
  /** At each close. */
  equity: Float64Array;
  /** Wanted at each close; in a basket, each member's in turn, row by row. */
  positions: Float64Array;
  /** The same as fractions of capital, in a basket or under a volatility target. */
  weights?: Float64Array;
  trades: Trade[];
}

/** Its own figures are of the period that was asked for, or else of the range that is out of sample. With no such bars it has no verdict. */
export interface Backtest extends RangeResult, Partial<Verdict> {
  /** In time order, with that one among them. */
  ranges: RangeResult[];
  contributions?: Contributions;
  accounting: Accounting;
  warnings: Notice[];
}

export interface ByRange<Value> {
  train: Value;
  validation: Value | null;
  test: Value | null;
}

export interface CurvePoint {
  step: number;
  reward: number;
  entropy: number | null;
  validationProfit: number | null;
  stepsPerSecond: number;
}

/** Only `train`, `study` and `loadModel` make these. */
export interface Model {
  readonly preset: string;
  /** Every setting as the run resolved it, by dotted key. */
  readonly settings: Record<string, unknown>;
  readonly features: string[];
  readonly weightsHash: string;
  readonly steps: number;
  /** The span that it was trained or chosen on. A result inside it is in sample. */
  readonly seen: { from: string; to: string };
  readonly ranges: ByRange<Range>;
  readonly metrics: ByRange<Metrics>;
  readonly buyAndHold: ByRange<Metrics>;
  readonly accounting: Accounting;
  readonly curve: CurvePoint[];
  /** The faults that its training showed. */
  readonly diagnoses: { fault: string; finding: string; advice: string }[];
  /** Writes a `.holdout` file, which the app imports. It replaces a file only with `force`. */
  save(file: string | URL, options?: { force?: boolean }): Promise<void>;
  /** The bytes of that file. */
  toBytes(): Uint8Array;
}

/** With the verdict on its test range, if it has one. */
export interface TrainedModel extends Model, Partial<Verdict> {
  warnings: Notice[];
}

export interface Rival {
  kind: string;
  formula: string | null;
  /** Null if it could not be run, and then a warning says why. */
  metrics: Metrics | null;
  /** The study's annual Sharpe ratio less the rival's, with its 95% interval. */
  difference: { sharpe: number; low: number; high: number } | null;
  /** Of the study. */
  standing: 'ahead' | 'level' | 'behind' | 'unknown';
  warnings: Notice[];
}

/** Its figures are of all its test ranges together. A backtest of it gives its equity and its trades. */
export interface Study extends Verdict {
  metrics: Metrics;
  buyAndHold: Metrics;
  contributions?: Contributions;
  /** The probability of backtest overfitting, where settings were searched. */
  pbo: number | null;
  folds: { train: Range; validation: Range; test: Range }[];
  candidates: { preset: string; varied: Record<string, unknown> }[];
  /** `chosen` is an index of `candidates`. */
  byFold: {
    chosen: number;
    validationProfits: (number | null)[];
    netProfit: number;
    buyAndHold: number;
    trades: number;
  }[];
  rivals: Rival[];
  rivalsSummary: string;
  /** The ensemble of the last fold. */
  model: Model;
  accounting: Accounting;
  warnings: Notice[];
}

/** A bar that has closed. */
export interface Bar {
  /** In a basket, whose bar it is. */
  symbol?: string;
  /** When it opened. */
  time: Time;
  open: number;
  high: number;
  low: number;
  close: number;
  /** Needed if the loaded bars have it. */
  volume?: number;
  /** The extra columns that the model or the rule reads. NaN or null is an empty cell. */
  columns?: Record<string, number | null>;
  /** The ask less the bid. Needed if the loaded bars pay a spread from their columns. */
  spread?: number;
  /** The funding rate that was paid in this bar, or 0. Needed if the loaded bars pay funding. */
  funding?: number;
  /** Set by `upcoming`: what else the loaded bars know of it, such as a roll. Pass it on as it is. */
  stored?: object;
}

export interface Holding {
  symbol?: string;
  /** The target at this close, from -1 to 1. */
  position: number;
  /** The same as a fraction of capital, in a basket or under a volatility target. */
  weight?: number;
  /** Held now. An order for the new target may still wait for the next bar. */
  units: number;
  /** The open trade's levels for the next bar. */
  stop: number | null;
  target: number | null;
  closedTrades: TradeFigures[];
  openTrade: TradeFigures | null;
}

export interface Decision {
  time: number;
  equity: number;
  isRuined: boolean;
  /** One, or a basket's members in their order. */
  instruments: Holding[];
}

/** Plain JSON. It does not grow with the bars seen. */
export type SessionState = { readonly [key: string]: unknown };

export type SessionOptions = OneOf<Pick<BacktestSources, 'model' | 'rule'>> &
  JobOptions & {
    settings?: Settings;
    /** It warms up only on the bars before this time, and `upcoming` gives the rest. By default it warms up on all. */
    from?: Time;
    /** Goes on from where a session with the same options was saved. */
    state?: SessionState;
  };

export interface Session {
  /** The extra columns that each bar must have. */
  readonly columns: string[];
  readonly accounting: Accounting;
  readonly warnings: Notice[];
  /** Takes one bar, or those of a basket that closed at one time. A bar that is refused changes nothing. */
  onBar(bars: Bar | readonly Bar[]): Decision;
  /** The loaded bars that it has not had yet, a row at a time, as `onBar` takes them. */
  upcoming(): Iterable<Bar[]>;
  save(): SessionState;
}
