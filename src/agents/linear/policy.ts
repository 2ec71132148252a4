// A linear path, an LSTM beside it or none, and the recurrent trader that follows their forecast.
import { z } from 'zod';
import type { Weights } from '../../contract/members';
import type { PolicySettings, Settings } from '../../contract/settings';
import type { Rows } from '../../market/ranges';
import { ACTIONS, layoutOf } from '../../nn/spec';
import { allowedTarget, heldInto } from '../../trading/targets';
import type { Learned } from '../agent';
import { inputWidth } from '../neural/inputs';
import { type NeuralDesign, neuralDesign, NeuralPolicy, OUTPUTS } from '../neural/policy';
import {
  type AgentPolicy,
  type Decisions,
  type PolicyInput,
  type PolicyState,
  type RecentInputs,
  stepThrough,
} from '../policy';
import { sizeAt, type Sizing } from './rewards';
import { MOST_TERMS, type Term, term, Terms } from './terms';
import { withinBand } from './trader';

export const traderDesign = z.object({
  agent: z.string(),
  lstm: neuralDesign.nullable(),
  terms: z.array(term).max(MOST_TERMS),
  sizingInput: z.int().min(0),
});
export type TraderDesign = z.infer<typeof traderDesign>;

/** The forecast is bias + termWeights . terms + ofLean x the LSTM's lean, and the aim is boldness x size times that. */
export interface TraderParts {
  terms: Term[];
  termWeights: ArrayLike<number>;
  sizing: Sizing;
  bias: number;
  ofLean: number;
  /** In units of the forecast. */
  band: number;
  boldness: number;
}

/** Weights are the network's, then a weight for each term, then these. */
const LAST_WEIGHTS = 5;
export const networkSize = ({ lstm }: TraderDesign): number => (lstm ? layoutOf(lstm.network).size : 0);

export function pack(agent: string, parts: TraderParts, lstm?: Learned<NeuralDesign>): Learned<TraderDesign> {
  const { terms, termWeights, sizing, bias, ofLean, band, boldness } = parts;
  return {
    design: { agent, lstm: lstm?.design ?? null, terms, sizingInput: sizing.input },
    weights: Float32Array.from([
      ...(lstm?.weights ?? []),
      ...Array.from(termWeights),
      bias,
      ofLean,
      band,
      boldness,
      sizing.slope,
    ]),
  };
}

export function unpack({ design, weights }: Learned<TraderDesign>): TraderParts {
  const [bias, ofLean, band, boldness, slope] = weights.subarray(-LAST_WEIGHTS);
  const termWeights = weights.subarray(networkSize(design), -LAST_WEIGHTS);
  return {
    terms: design.terms,
    termWeights,
    sizing: { input: design.sizingInput, slope },
    bias,
    ofLean,
    band,
    boldness,
  };
}

export function fits(design: TraderDesign, features: number, weights: number): boolean {
  const { lstm, terms, sizingInput } = design;
  const read = [sizingInput, ...terms.flatMap(({ signal, gate }) => [...signal.inputs, ...gate.inputs])];
  const lstmFits =
    !lstm || (lstm.network.inputs === inputWidth(features, lstm.depth) && lstm.network.values === ACTIONS);
  return lstmFits && Math.max(...read) < features && weights === networkSize(design) + terms.length + LAST_WEIGHTS;
}

/** A fractional position is a mix of the three actions, and those are its outputs: 0.3 is 30% long and 70% flat. */
export class TraderPolicy implements AgentPolicy {
  readonly outputs = new Float32Array(OUTPUTS);
  private readonly terms: Terms;
  private settings: PolicySettings = { longOnly: false, confidence: 0 };
  private parts!: TraderParts;
  /** Null where it has no part in the forecast, which saves running it. */
  private lstm: NeuralPolicy | null = null;

  private constructor(
    private readonly design: TraderDesign,
    private readonly network: NeuralPolicy | null,
  ) {
    this.terms = new Terms(design.terms);
  }

  static async create(design: TraderDesign, backend: Settings['backend']): Promise<TraderPolicy> {
    return new TraderPolicy(design, design.lstm && (await NeuralPolicy.create(design.lstm, backend)));
  }

  load(weights: Weights, settings = this.settings): void {
    this.settings = settings;
    this.parts = unpack({ design: this.design, weights });
    this.lstm = this.parts.ofLean === 0 ? null : this.network;
    this.lstm?.load(this.ofNetwork(weights), settings);
  }

  step(features: Float32Array, chosen: number, rules: number): number {
    const { parts, outputs, settings, lstm } = this;
    const held = heldInto(rules, chosen);
    lstm?.step(features, chosen, rules);
    const forecast = this.pathAt(features) + (lstm ? parts.ofLean * lstm.lean : 0);
    const scale = parts.boldness * sizeAt(parts.sizing, features, 0);
    // Neither -0 nor NaN is a position, and a damaged file's numbers can overflow to NaN.
    const wanted = Math.fround(withinBand(held, scale * forecast, scale * parts.band)) || 0;
    outputs[0] = Math.max(0, -wanted);
    outputs[1] = 1 - Math.abs(wanted);
    outputs[2] = Math.max(0, wanted);
    outputs[ACTIONS] = wanted * forecast || 0;
    const isSure = Math.max(outputs[0], outputs[1], outputs[2]) >= settings.confidence;
    return allowedTarget(rules, settings.longOnly, isSure ? wanted : held, held);
  }

  save(): PolicyState {
    return this.lstm?.save() ?? [];
  }

  restore(state: PolicyState): void {
    this.lstm?.restore(state);
  }

  decide(weights: Weights, input: PolicyInput, rows: Rows): Decisions {
    this.load(weights, input.settings);
    if (this.lstm) return this.lstm.decide(this.ofNetwork(weights), input, rows, this);
    const [positions, outputs, states] = [rows.end, OUTPUTS * rows.end, 0].map((length) => new Float32Array(length));
    stepThrough(this, input, rows, { positions, outputs, states });
    return { positions, outputs, states };
  }

  /** How far the aim moves when an input is at its training mean. The position held matters only through the band. */
  attribute(weights: Weights, recent: RecentInputs, states: Float32Array, bar: number): number[] {
    this.load(weights);
    const { parts, lstm } = this;
    const features = recent.data.subarray(-recent.width);
    const ofLstm = lstm?.attribute(this.ofNetwork(weights), recent, states, bar, 'values');
    const [path, scale] = [this.pathAt(features), parts.boldness * sizeAt(parts.sizing, features, 0)];
    const effects = Array.from({ length: recent.width + 1 }, (_, input) => {
      const without = this.pathAt(features.map((value, i) => (i === input ? 0 : value)));
      return scale * (path - without + (parts.ofLean * (ofLstm?.[input] ?? 0)) / 2);
    });
    return parts.bias === 0 ? effects : [...effects, scale * parts.bias];
  }

  private pathAt(features: Float32Array): number {
    return this.parts.bias + this.terms.sum(features, 0, this.parts.termWeights);
  }

  private ofNetwork(weights: Weights): Weights {
    return weights.subarray(0, networkSize(this.design));
  }
}
