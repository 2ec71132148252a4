import type { Weights } from '../contract/members';
import type { PolicySettings } from '../contract/settings';
import type { FeatureTable } from '../features/table';
import { type Market, rulesAt } from '../market/bars';
import type { Rows } from '../market/ranges';

/** Plain data, which survives JSON. */
export type PolicyState = (number | PolicyState)[];

/** Turns each bar's features into a target position, with no chance in it. */
export interface Policy {
  /**
   * The target at a bar's close, from -1 to 1 and within the bar's rules.
   * @param features standardised
   * @param held the last target, or whatever the account has put in its place
   * @param rules the bar's `BarRule` bits
   */
  step(features: Float32Array, held: number, rules: number): number;
  /** Of the last step: either the probabilities of short, flat and long and then the value, or nothing. */
  readonly outputs: Float32Array;
  save(): PolicyState;
  restore(state: PolicyState): void;
}

/** The policy of one kind of agent. It takes any weights of its design, so training needs only one. */
export interface AgentPolicy extends Policy {
  /** Starts again with these weights, and with no memory. */
  load(weights: Weights, settings: PolicySettings): void;
  /** Loads the weights and steps through a range, from flat. Its first inputs reach back to the bars before the range. */
  decide(weights: Weights, input: PolicyInput, rows: Rows): Decisions;
  /**
   * How far each feature, then the position held, and last any bias, leaned the decision at a bar towards long (above 0) or short.
   * @param states those of a pass from the first bar
   */
  attribute(weights: Weights, recent: RecentInputs, states: Float32Array, bar: number): number[];
}

/** What a pass over a range reads. */
export interface PolicyInput {
  market: Market;
  features: FeatureTable;
  settings: PolicySettings;
}

/** What a pass gives, indexed by the dataset's rows. */
export interface Decisions {
  /** The target chosen at each close. */
  positions: Float32Array;
  /** Each step's `outputs`, in turn. */
  outputs: Float32Array;
  /** The recurrent state at regular intervals, from which any one decision can be replayed. */
  states: Float32Array;
}

/** Enough bars for two intervals between saved states, and the deepest input. */
export const ATTRIBUTION_BARS = 512;

/** The `ATTRIBUTION_BARS` bars that end with a decision's, or as many as there are. */
export interface RecentInputs extends FeatureTable {
  /** The position held into each. */
  held: Float32Array;
}

/** The features of so many bars before a row, oldest first. Bars before the first are zeros. */
export function featuresBefore({ data, width }: FeatureTable, row: number, bars: number): Float32Array {
  const window = new Float32Array(bars * width);
  window.set(data.subarray(Math.max(0, row - bars) * width, row * width), Math.max(0, bars - row) * width);
  return window;
}

export type Stepper = Pick<Policy, 'step' | 'outputs'>;

/** Steps a policy through some rows, going on from the position at the row before. */
export function stepThrough(policy: Stepper, { market, features }: PolicyInput, rows: Rows, made: Decisions): void {
  const { data, width } = features;
  const { outputs } = policy;
  const row = new Float32Array(width);
  for (let bar = rows.start; bar < rows.end; bar++) {
    for (let i = 0; i < width; i++) row[i] = data[bar * width + i];
    made.positions[bar] = policy.step(row, bar > 0 ? made.positions[bar - 1] : 0, rulesAt(market, bar));
    for (let i = 0; i < outputs.length; i++) made.outputs[bar * outputs.length + i] = outputs[i];
  }
}
