// Each member of an ensemble trades on its own. The ensemble holds their median position, and shows their mean outputs.
import { median } from '../market/median';
import type { Decisions, Policy, PolicyState } from './policy';

/** The majority's position where there is one, and it serves for fractional positions too. Sorts in place. */
const medianTarget = (targets: Float32Array): number => Math.fround(median(targets));

function meanOutputs(members: { outputs: Float32Array }[], mean: Float32Array): Float32Array {
  mean.fill(0);
  for (const { outputs } of members) for (let i = 0; i < mean.length; i++) mean[i] += outputs[i] / members.length;
  return mean;
}

/** Its features are the members' side by side, since each has its own scaler. */
export class Ensemble implements Policy {
  readonly outputs: Float32Array;
  /** Each member's last target. */
  private readonly targets: Float32Array;

  constructor(private readonly members: Policy[]) {
    this.outputs = new Float32Array(members[0].outputs.length);
    this.targets = new Float32Array(members.length);
  }

  step(features: Float32Array, held: number, rules: number): number {
    const { members, targets } = this;
    const width = features.length / members.length;
    // Where the account has overruled the ensemble, it has overruled every member.
    if (held !== medianTarget(targets.slice())) targets.fill(held);
    members.forEach((member, index) => {
      targets[index] = member.step(features.subarray(index * width, (index + 1) * width), targets[index], rules);
    });
    meanOutputs(members, this.outputs);
    return medianTarget(targets.slice());
  }

  save(): PolicyState {
    return [[...this.targets], ...this.members.map((member) => member.save())];
  }

  restore([targets, ...states]: PolicyState): void {
    this.targets.set(targets as number[]);
    this.members.forEach((member, index) => member.restore(states[index] as PolicyState));
  }
}

/** An ensemble's positions over a whole range, from its members'. */
export function medianPositions(members: Float32Array[]): Float32Array {
  const targets = new Float32Array(members.length);
  return members[0].map((_, bar) => {
    for (let member = 0; member < members.length; member++) targets[member] = members[member][bar];
    return medianTarget(targets);
  });
}

/** An ensemble's decisions over a whole range, from its members'. */
export function ensembleDecisions(members: Decisions[]): Decisions {
  if (members.length === 1) return members[0];
  return {
    positions: medianPositions(members.map(({ positions }) => positions)),
    outputs: meanOutputs(members, new Float32Array(members[0].outputs.length)),
    states: new Float32Array(0),
  };
}
