// The file from which a stopped run resumes.
import type { Snapshot } from './trainer';
import type { DatasetLink } from '../contract/identity';
import type { MadeOn } from '../contract/made-on';
import type { Scale } from '../contract/members';
import { readRun, writeRun } from '../workspace/runs';
import type { Evaluation, Outcome } from './evaluation';
import { type Plan, restorePlan } from './plan';

export interface RunRequest {
  plan: Plan;
  dataset: DatasetLink & { key: string };
  /** Runs of the first release have none. */
  madeOn?: MadeOn;
  /** A parent's; otherwise it is fitted again, to the same numbers. */
  scaler: Scale[] | null;
  /** Which endings may write over a model that has the run's name. */
  replaces: 'never' | 'if-finished' | 'always';
  /** The user paused it at this checkpoint. */
  paused?: boolean;
}

type StoredOutcome = Omit<Outcome, 'standardError'> & { luck: number };
type StoredEvaluation = { train: StoredOutcome; validation: StoredOutcome | null };

const stored = ({ train, validation }: Evaluation): StoredEvaluation => {
  const renamed = ({ standardError, ...rest }: Outcome) => ({ ...rest, luck: standardError });
  return { train: renamed(train), validation: validation && renamed(validation) };
};
const restored = ({ train, validation }: StoredEvaluation): Evaluation => {
  const renamed = ({ luck, ...rest }: StoredOutcome) => ({ ...rest, standardError: luck });
  return { train: renamed(train), validation: validation && renamed(validation) };
};

/** Format 1 fixes these names. */
interface Manifest extends Omit<Snapshot, 'state' | 'history' | 'kept'> {
  order: RunRequest;
  history: StoredEvaluation[];
  kept: { step: number; assessment: StoredEvaluation } | null;
  /** The length of each array of state. They are stored end to end, since there can be thousands. */
  lengths: number[];
}

export function saveCheckpoint(workspace: string, name: string, request: RunRequest, snapshot: Snapshot) {
  const { state, history, kept, ...rest } = snapshot;
  const lengths = state.map(({ length }) => length);
  const joined = new Float64Array(lengths.reduce((sum, length) => sum + length, 0));
  state.reduce((at, array) => (joined.set(array, at), at + array.length), 0);
  const manifest: Manifest = {
    ...rest,
    order: request,
    history: history.map(stored),
    lengths,
    kept: kept && { step: kept.step, assessment: stored(kept.evaluation) },
  };
  return writeRun(workspace, name, manifest, { state: joined, ...(kept && { kept: kept.weights }) });
}

export function readCheckpoint(workspace: string, name: string): Promise<{ request: RunRequest; snapshot: Snapshot }> {
  return readRun(workspace, name, ({ manifest, array }) => {
    const { order: request, lengths, history, kept, ...rest } = manifest as Manifest;
    request.plan = restorePlan(request.plan);
    const joined = array('state');
    let at = 0;
    const state = lengths.map((length) => joined.subarray(at, (at += length)));
    if (at !== joined.length) throw new RangeError('the state is cut short');
    const best = kept && { step: kept.step, evaluation: restored(kept.assessment), weights: array('kept') };
    return { request, snapshot: { ...rest, state, history: history.map(restored), kept: best } };
  });
}
