// Runs an agent's solver: on the training range, for an honest score on validation, and then on both for the model.
import type { Agent, Learned, SolverInput } from '../agents/agent';
import { createPolicy } from '../agents/registry';
import { positionsOf } from '../agents/stopped-policy';
import type { Member } from '../contract/members';
import type { ModelInfo } from '../contract/models';
import { faultIn } from './diagnoses';
import { outcomeOf } from './evaluation';
import { withoutIdleBars } from './idle-bars';

/** A pass starts this far before the range that it is scored on. */
const WARM_UP = 5000;

export interface Solved extends Pick<ModelInfo, 'refit' | 'diagnoses'> {
  member: Member;
  heldOut?: Float32Array;
}

export async function solve(
  solver: Required<Agent>['solver'],
  input: SolverInput,
  learned: Learned | null,
): Promise<Solved> {
  const { train, validation, scaler } = input;
  const hasValidation = validation.end > validation.start;
  const rows = hasValidation ? validation : train;
  const traded = async ({ design, weights }: Learned) => {
    const pass = { start: Math.max(0, rows.start - WARM_UP), end: rows.end };
    const positions = positionsOf(await createPolicy(design), weights, input, pass);
    return { positions, ...outcomeOf({ ...input, barDeviation: 0 }, positions, rows) };
  };

  const fitted = withoutIdleBars(input);
  const fitOn = await solver(fitted, learned);
  const before = hasValidation ? await traded(fitOn(fitted.train)) : null;
  const member = { ...fitOn({ start: fitted.train.start, end: fitted.validation.end }), scaler };
  const fault = faultIn(await traded(member), hasValidation ? 'validation' : 'training');
  return {
    member,
    diagnoses: fault ? [fault] : [],
    ...(before && { refit: { validationProfit: before.netProfit }, heldOut: before.positions.subarray(rows.start) }),
  };
}
