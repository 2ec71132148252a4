// The .holdout format.
import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { z } from 'zod';
import { UserError } from '../contract/errors';
import { design, type Member, type Scale, scale } from '../contract/members';
import { type Fields, message } from '../contract/messages';
import { type ModelInfo, modelInfo } from '../contract/models';
import { isBeyondBelief } from '../contract/verdict';
import { YEAR } from '../market/calendar';
import { say } from '../presentation/messages';
import { Damage, pack, unpack } from './archive';
import { refuseNewerFormat } from './files';

export const MODEL_EXTENSION = '.holdout';
/** Format 2 adds agents and optional fields, so format 1 is read as it is. */
const FORMAT = 2;
const MOST_BYTES = 512 * 2 ** 20;

/** Inputs are float32, and one that overflows turns every later decision to nonsense. */
const staysFinite = ({ mean, deviation, clip }: Scale): boolean =>
  deviation === 0 || (clip ?? (1 + Math.abs(mean)) / deviation) < 1e20;

export const storedScaler = z.array(scale.refine(staysFinite));

const manifestSchema = modelInfo.extend({
  format: z.literal([1, FORMAT]),
  members: z
    .array(z.object({ design, scaler: storedScaler }))
    .min(1)
    .max(64),
});

export interface ModelFile {
  info: ModelInfo;
  /** One, or an ensemble. */
  members: Member[];
}

export function hashWeights(members: Member[]): string {
  return members.reduce((hash, { weights }) => hash.update(weights), createHash('sha256')).digest('hex');
}

export function encodeModel({ info, members }: ModelFile): Uint8Array {
  const manifest = manifestSchema.parse({ format: FORMAT, ...info, members });
  return pack(manifest, Object.fromEntries(members.map(({ weights }, index) => [`members/${index}/weights`, weights])));
}

/** A model that was saved with no `madeOn` was never audited, but its stored figures show the last guard's answer. */
function withLastGuard(info: ModelInfo): ModelInfo {
  const { madeOn, dataset, ranges, metrics } = info;
  if (madeOn || dataset.simulated || !ranges.test || !metrics.test?.sharpe) return info;
  const { sharpe } = metrics.test;
  const years = (Date.parse(ranges.test.to) - Date.parse(ranges.test.from)) / (YEAR / 1000);
  if (!isBeyondBelief(sharpe, sharpe - 2 / Math.sqrt(years))) return info;
  // A figure's mark is stored as a sentence.
  const suspect = say(message('stored-sharpe-suspect', { sharpe }), 'cli');
  return { ...info, metrics: { ...metrics, test: { ...metrics.test, suspect } } };
}

const damage = (found: Fields['bad-manifest']): Damage => new Damage(message('bad-manifest', found));

export async function decodeModel(bytes: Uint8Array, name: string): Promise<ModelFile> {
  try {
    const { manifest, array } = await unpack(bytes, MOST_BYTES);
    refuseNewerFormat({ kind: 'model', name }, (manifest as { format?: unknown } | null)?.format, FORMAT);
    const { data, error } = manifestSchema.safeParse(manifest);
    if (error) throw damage({ problem: 'field', field: error.issues[0].path.join('.') });
    const members = data.members.map((member, index) => ({ ...member, weights: array(`members/${index}/weights`) }));
    if (hashWeights(members) !== data.weightsHash) throw damage({ problem: 'weights' });
    if (members.some(({ scaler }) => scaler.length !== data.features.length)) throw damage({ problem: 'scaler' });
    return { info: withLastGuard(modelInfo.parse(data)), members };
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError('damaged', { kind: 'model', name, detail: error instanceof Damage ? error.detail : undefined });
  }
}

export async function readModelFile(path: string): Promise<ModelFile> {
  const name = basename(path);
  if ((await stat(path)).size > MOST_BYTES)
    throw new UserError('model-file-too-large', { name, mostBytes: MOST_BYTES });
  return decodeModel(await readFile(path), name);
}
