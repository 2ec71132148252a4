import type { Design, Weights } from '../../contract/members';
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
}
