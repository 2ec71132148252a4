// A run's result on its way back. The coordinator stores none that it has not checked against the run's plan.
import { z } from 'zod';
import { checkMember } from '../../agents/registry';
import { UserError } from '../../contract/errors';
import { design } from '../../contract/members';
import { modelInfo } from '../../contract/models';
import { workerInfo } from '../../contract/workers';
import { widthOf } from '../../market/basket';
import { contentOfRun, type RunId, type RunInput, runName, type RunOutcome } from '../../research/study/runs';
import { pack, unpack } from '../../workspace/archive';
import { storedScaler } from '../../workspace/model-file';

const MOST_FAILURE_LETTERS = 1000;

const story = modelInfo.pick({
  ...{ backend: true, steps: true, stepsPerSecond: true, chosenStep: true, stopped: true },
  ...{ curve: true, diagnoses: true, published: true, refit: true },
} as const);
const manifestSchema = z.union([
  z.object({ worker: workerInfo.shape.name, failure: z.string() }),
  z.object({
    run: z.string(),
    learned: z.object({ story, member: z.object({ design, scaler: storedScaler }) }).nullable(),
  }),
]);

export function encodeOutcome(id: RunId, outcome: RunOutcome): Uint8Array {
  const [manifest, arrays] = contentOfRun(outcome);
  return pack({ run: runName(id), ...manifest }, arrays);
}

/** @param failure a sentence, since a message's fields could not be checked */
export const encodeFailure = (worker: string, failure: string): Uint8Array => pack({ worker, failure }, {});

async function read(bytes: Uint8Array, { design, plans, market }: RunInput, id: RunId) {
  const { manifest: unchecked, array } = await unpack(bytes, bytes.length);
  const manifest = manifestSchema.parse(unchecked);
  if ('failure' in manifest) return manifest;
  if (manifest.run !== runName(id)) return undefined;
  if (!manifest.learned) return { outcome: null };

  const [member, positions] = [{ ...manifest.learned.member, weights: array('weights') }, array('positions')];
  checkMember(member);
  const { validation, test } = design.folds[id.fold];
  const fits =
    member.scaler.length === plans[id.fold][id.candidate].features.length &&
    positions instanceof Float32Array &&
    positions.length === widthOf(market) * (test.end - validation.start) &&
    positions.every((position) => Math.abs(position) <= 1);
  return fits ? { outcome: { summary: manifest.learned.story, member, positions } } : undefined;
}

/** Throws if the run failed, or if the result cannot be this run's. */
export async function decodeOutcome(bytes: Uint8Array, input: RunInput, id: RunId): Promise<RunOutcome> {
  const result = await read(bytes, input, id).catch(() => undefined);
  if (!result) throw new UserError('queue-damaged', { part: 'result' });
  if ('outcome' in result) return result.outcome as RunOutcome;
  const cause = result.failure.slice(0, MOST_FAILURE_LETTERS).replace(/\p{C}+/gu, ' ');
  throw new UserError('run-failed', { worker: result.worker, cause });
}
