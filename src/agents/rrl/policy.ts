import type { Design, Weights } from '../../contract/members';
import type { FeatureTable } from '../../features/table';
import type { Rows } from '../../market/ranges';
import type { Decisions, Policy, Scene } from '../policy';
import { trade, type View } from './trader';

type RrlDesign = Extract<Design, { agent: 'rrl' }>;

export function viewOf({ depth, skipsNewest }: RrlDesign, { market, features, settings }: Scene): View {
  return { inputs: features.data, width: features.width, depth, skipsNewest, market, longOnly: settings.longOnly };
}

export class RrlPolicy implements Policy {
  constructor(private readonly design: RrlDesign) {}

  decide(weights: Weights, scene: Scene, rows: Rows): Decisions {
    const positions = new Float64Array(rows.end);
    trade(viewOf(this.design, scene), Float64Array.from(weights), rows, positions);
    return { positions: new Float32Array(positions), outputs: new Float32Array(0), states: new Float32Array(0) };
  }

  /** The terms of the weighted sum themselves. */
  weigh(theta: Weights, { data, width }: FeatureTable, { positions }: Decisions, bar: number): number[] {
    const { depth, skipsNewest } = this.design;
    const terms: number[] = Array(width + 1).fill(0);
    const from = data.length - (depth + Number(skipsNewest)) * width;
    for (let i = 0; from >= 0 && i < depth * width; i++) terms[i % width] += theta[1 + i] * data[from + i];
    terms[width] = theta[theta.length - 1] * (positions[bar - 1] ?? 0);
    return terms;
  }
}
