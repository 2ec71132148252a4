// What a backtest trades. Each kind of source is one file in sources/; nothing that follows knows the kinds.
import type { Dataset } from '../contract/datasets';
import type { BacktestRangeName } from '../contract/inspection';
import { message, type Text } from '../contract/messages';
import type { ModelInfo } from '../contract/models';
import type { AccountConfig } from '../contract/results';
import { hasStops, type StopLevels } from '../contract/stops';
import type { Caveat, Criteria } from '../contract/verdict';
import type { Market } from '../market/bars';
import type { Rows } from '../market/ranges';
import { stopSignals } from '../trading/stop-signals';
import type { ModelDecisions } from './decisions';
import type { Seen } from './in-sample';
import type { Strategy } from './strategy';
import type { Store } from '../workspace/store';

/** Where some positions came from, as far as a verdict needs to know. */
export interface Provenance {
  /** The extra columns that a model reads; `file` for positions made elsewhere. */
  inputs: string[] | 'file';
  caveats?: Caveat[];
  /** More keys for the same trial. */
  keys?: string[];
  /** What the user chose in making it: a rule's formula, or a model's preset and inputs. */
  recipe?: string[];
  seen?: Seen;
  /** The test range of a study's model, which is only the end of the study's record. */
  lastFold?: ModelInfo['ranges']['test'];
}

const PRESET = 'preset:';
export const isPresetItem = (item: string): boolean => item.startsWith(PRESET);
export const recipeOf = ({ preset, features }: { preset: string; features: string[] }): string[] => [
  PRESET + preset,
  ...features,
];

/** The target position at each bar's close. */
export interface SignalSeries {
  /** A row a bar of the dataset. */
  positions: Float32Array | Float64Array;
  /** The probabilities of short, flat and long, and the value, for each bar. Empty where the source has none. */
  outputs: Float32Array;
  /** The rows that it has signals for. It is flat on the others. */
  rows: Rows;
  /** Set where it was made for only some of the bars, which are then all that is traded unless others are asked for. */
  covers?: Rows;
  /** Of each of the source's segments, indexed from the first bar of its pass. */
  decisions: ModelDecisions[];
  provenance: Provenance;
  warnings: Text[];
}

/** Rows with an account of their own. */
export interface NamedRows extends Rows {
  name: BacktestRangeName;
  /** The user chose these rows from the range of that name. */
  isPart?: boolean;
  /** The net profit that was stored for them, if they are being opened with the same costs and sizing. */
  storedProfit?: number;
}

/** The model that decides some rows. */
export interface Segment {
  rows: Rows;
  strategy: Strategy;
}

/** A model, a study's record or a file of positions, as far as it is known without its bars. */
export interface SignalSource extends Partial<Pick<ModelInfo, 'diagnoses' | 'published'>> {
  title: string;
  dataset: Dataset;
  accounting: AccountConfig;
  criteria: Criteria;
  /** Equal keys mean equal series. */
  key: string;
  /** Empty where no model decides. */
  segments: Segment[];
  /** The ranges that it was made with, if these are its own bars. */
  ranges?: NamedRows[];
  warnings: Text[];
  /** Given where the bars shown as a result overlap what its model saw. */
  inSampleWarning?: Text;
  /** @param workspace caches a model's decisions */
  signalsOn(market: Market, workspace: Store): Promise<SignalSeries>;
}

/** A source, with its bars and its series on them. */
export interface Signals {
  source: SignalSource;
  market: Market;
  series: SignalSeries;
}

export interface ExportedSignals {
  positions: SignalSeries['positions'];
  /** Where the account has any. */
  stops?: StopLevels;
}

/** The signals as they leave Holdout. Stops, and long-only that was asked for after training, cut them as in the ledger. */
export function exportedSignals({ source: { accounting }, market, series }: Signals): ExportedSignals {
  const positions = accounting.longOnly ? series.positions.map((target) => Math.max(0, target)) : series.positions;
  // In a basket, stops act on weights, which may be on the other side.
  if (!hasStops(accounting) || market.basket) return { positions };
  const {
    positions: left,
    stop,
    target,
    stoppedBy,
  } = stopSignals(market, accounting, positions, { start: 0, end: positions.length });
  return { positions: positions.map((_, row) => left[row]), stops: { stop, target, stoppedBy } };
}

/** What whoever takes a source's weights away must know of them. */
export const weightWarnings = ({ accounting }: SignalSource): Text[] =>
  accounting.portfolio && hasStops(accounting) ? [message('weights-ignore-stops')] : [];
