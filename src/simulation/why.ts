// Why a model decided as it did at one bar.
import { type AgentPolicy, ATTRIBUTION_BARS } from '../agents/policy';
import { agentOf, createPolicy } from '../agents/registry';
import { streamOf } from '../features/catalogue';
import { standardise } from '../features/scaler';
import type { FeatureState, FeatureStream } from '../features/stream';
import { type Market, rulesAt } from '../market/bars';
import { sliceMarket } from '../market/ranges';
import { heldInto } from '../trading/targets';
import { decisionsKey, type ModelDecisions } from './decisions';
import type { Strategy } from './strategy';

export interface Explanation {
  /** The target chosen at this bar's close, and the one held into the bar. */
  position: number;
  held: number;
  /** Null for an agent that has no critic and draws no actions. The value is in deviations of a bar's move. */
  probabilities: { short: number; flat: number; long: number } | null;
  value: number | null;
  /** In the model's order, then any bias, and last the position held. `raw` is null for an empty cell. */
  inputs: { name: string; raw: number | null; scaled: number; effect: number }[];
  /** What `effect` measures, in a sentence. Above 0 is towards long. */
  method: string;
}

/** Of a rule or a file, nothing is known but the positions. */
export const unexplained = (positions: ArrayLike<number>, bar: number): Explanation => ({
  ...{ position: positions[bar], held: positions[bar - 1] ?? 0 },
  ...{ probabilities: null, value: null, inputs: [], method: '' },
});

/** Features are worked out for this many bars at a time, so that stepping from trade to trade is quick. */
const CHUNK = 8192;

/** The features at any bar, from the stream's state at the start of each chunk up to it. */
class FeatureHistory {
  private readonly states: FeatureState[];
  private readonly skipping: FeatureStream;
  private chunk = { index: -1, columns: [] as Float64Array[] };

  constructor(private readonly stream: FeatureStream) {
    this.states = [stream.save()];
    this.skipping = stream.onlyState();
  }

  /** Returns a function that gives a feature's value at any of the `ATTRIBUTION_BARS` rows from this one on. */
  from(market: Market, oldest: number): (row: number, feature: number) => number {
    const { states, skipping } = this;
    const index = Math.floor(oldest / CHUNK);
    const run = (stream: FeatureStream, chunk: number, bars: number): Float64Array[] => {
      stream.restore(states[chunk]);
      return [...stream.update(sliceMarket(market, { start: chunk * CHUNK, end: chunk * CHUNK + bars }))];
    };
    for (; states.length <= index; states.push(skipping.save())) run(skipping, states.length - 1, CHUNK);
    if (this.chunk.index !== index) this.chunk = { index, columns: run(this.stream, index, CHUNK + ATTRIBUTION_BARS) };
    const { columns } = this.chunk;
    return (row, feature) => columns[feature][row - index * CHUNK];
  }
}

/** For the strategy that was last asked about. */
let kept: { key: string; policies: AgentPolicy[]; history: FeatureHistory } | undefined;

/** The market holds the strategy's bars, and `bar` is a row of it. */
export async function explain(
  strategy: Strategy,
  market: Market,
  decisions: ModelDecisions,
  bar: number,
): Promise<Explanation> {
  const { info, members } = strategy.model;
  const key = decisionsKey(strategy);
  const oldest = Math.max(0, bar + 1 - ATTRIBUTION_BARS);
  if (kept?.key !== key) {
    const policies = await Promise.all(members.map(({ design }) => createPolicy(design)));
    kept = { key, policies, history: new FeatureHistory(streamOf(info.features, [...market.bars.columns.keys()])) };
  }
  const { policies, history } = kept;

  const width = info.features.length;
  const rawAt = history.from(market, oldest);
  const heldAt = (positions: Float32Array, row: number): number =>
    decisions.overruled?.[row] ? 0 : heldInto(rulesAt(market, row), positions[row - 1] ?? 0);
  const effectsByMember = members.map(({ scaler, weights }, member) => {
    const data = Float32Array.from({ length: (bar + 1 - oldest) * width }, (_, i) =>
      standardise(rawAt(oldest + Math.floor(i / width), i % width), scaler[i % width]),
    );
    const { positions, states } = decisions.members[member];
    const held = Float32Array.from({ length: bar + 1 - oldest }, (_, i) => heldAt(positions, oldest + i));
    return policies[member].attribute(weights, { data, width, held }, states, bar);
  });
  const effect = (input: number): number =>
    effectsByMember.reduce((sum, effects) => sum + (effects[input] ?? 0), 0) / members.length;

  const held = heldAt(decisions.positions, bar);
  const outputs = decisions.outputs.length / decisions.positions.length;
  const [short, flat, long, value = null] = decisions.outputs.subarray(outputs * bar, outputs * (bar + 1));
  const features = info.features.map((name, feature) => {
    const raw = rawAt(bar, feature);
    return {
      name,
      raw: Number.isNaN(raw) ? null : raw,
      scaled: standardise(raw, members[0].scaler[feature]),
      effect: effect(feature),
    };
  });
  const hasBias = effectsByMember.some((effects) => effects.length > width + 1);
  const bias = hasBias ? [{ name: 'bias (a constant)', raw: 1, scaled: 1, effect: effect(width + 1) }] : [];
  return {
    position: decisions.positions[bar],
    held,
    probabilities: value === null ? null : { short, flat, long },
    value,
    inputs: [...features, ...bias, { name: 'position held', raw: held, scaled: held, effect: effect(width) }],
    method:
      agentOf(members[0].design).model.attribution +
      (members.length > 1 ? " It is the mean over the ensemble's members." : ''),
  };
}
