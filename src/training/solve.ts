// Runs an agent's solver: on the training range, for an honest score on validation, and then on both for the model.
import type { Agent, Learned, SolverInput } from '../agents/agent';
import { createPolicy } from '../agents/registry';
import { positionsOf } from '../agents/stopped-policy';
import type { Member } from '../contract/members';
import type { ModelInfo } from '../contract/models';
import type { Rows } from '../market/ranges';
import { faultIn } from './diagnoses';
import { type Outcome, outcomeOf } from './evaluation';
import { withoutIdleBars } from './idle-bars';

/** A pass starts this far before the range that it is scored on. */
const WARM_UP = 5000;

export interface Solved extends Pick<ModelInfo, 'refit' | 'diagnoses'> {
  member: Member;
  heldOut?: Float32Array;
}

/** What a policy makes on validation or, with none, on the training range. Its positions begin with that range. */
export type Scorer = (learned: Learned) => Promise<Outcome & { positions: Float32Array }>;

export const scoredRows = ({ train, validation }: Pick<SolverInput, 'train' | 'validation'>): Rows =>
  validation.end > validation.start ? validation : train;

function scorerOf(input: SolverInput): Scorer {
  const rows = scoredRows(input);
  return async ({ design, weights }) => {
    const pass = { start: Math.max(0, rows.start - WARM_UP), end: rows.end };
    const positions = positionsOf(await createPolicy(design), { design, weights }, input, pass);
    return { positions: positions.subarray(rows.start), ...outcomeOf({ ...input, barDeviation: 0 }, positions, rows) };
  };
}

/** @param traded for a basket, whose result is not that of the bars which the solver is given */
export async function solve(
  solver: Required<Agent>['solver'],
  input: SolverInput,
  learned: Learned | null,
  traded = scorerOf(input),
): Promise<Solved> {
  const { validation, scaler } = input;
  const hasValidation = validation.end > validation.start;
  const fitted = withoutIdleBars(input);
  const fitOn = await solver(fitted, learned);
  const before = hasValidation ? await traded(fitOn(fitted.train)) : null;
  const member = { ...fitOn({ start: fitted.train.start, end: fitted.validation.end }), scaler };
  const fault = faultIn(await traded(member), hasValidation ? 'validation' : 'training');
  return {
    member,
    diagnoses: fault ? [fault] : [],
    ...(before && { refit: { validationProfit: before.netProfit }, heldOut: before.positions }),
  };
}
