// Starts a study, or goes on with the one that has the same plans.
import { isDeepStrictEqual } from 'node:util';
import { Cancelled, UserError } from '../../contract/errors';
import type { Input, Result } from '../../contract/operations';
import { criteriaOf, type Resolved } from '../../simulation/resolve';
import { isRepeatable } from '../../training/plan';
import { openEach } from '../../workspace/files';
import { refuseLostLock } from '../../workspace/holds';
import { freeName, nameToStore } from '../../workspace/names';
import * as store from '../../workspace/studies';
import { handOverToRefits } from '../refit/carried-verdict';
import { openStudy, plansOf, storedRecord } from './open-study';
import { keyOfPlans, planStudy, refuseHindsight, settleAgainst, warningsOf } from './plan-study';
import { givenLayout } from './recipe';
import { rivalsOf } from './rivals';
import { runStudy, type StudyOptions } from './run-study';
import type { StudyInput } from './runs';
import { auditBasis, showStudy } from './show-study';

const NO_RESULTS = {
  byFold: [],
  equity: store.NO_EQUITY,
  metrics: null,
  buyAndHold: null,
  pbo: null,
  model: null,
};

type Unnamed = Omit<StudyInput, 'name'>;

async function hasSamePlans(name: string, { workspace, design, plans, dataset }: Unnamed): Promise<boolean> {
  const stored = await store.readStudy(workspace, name);
  if (stored.design.dataset.key !== design.dataset.key) return false;
  return keyOfPlans(stored.design, await plansOf(workspace, name, stored, dataset)) === keyOfPlans(design, plans);
}

async function nameFor(wanted: Unnamed): Promise<string> {
  const { workspace, dataset } = wanted;
  const { items } = await openEach(
    await store.studyNames(workspace),
    async (name) => (await hasSamePlans(name, wanted)) && name,
  );
  return items.find((name) => name !== false) ?? freeName([store.studyShelf(workspace)], dataset.name, '-study');
}

async function create(input: StudyInput, resolved: Resolved, vary: string[]): Promise<store.StoredStudy> {
  const { workspace, name, design, plans } = input;
  const createdAt = new Date().toISOString();
  // The same plans give the same record, and so the same trial, unless their workers run free.
  const trialKey = keyOfPlans(design, plans) + (plans[0].every(isRepeatable) ? '' : createdAt);
  const study = {
    createdAt,
    design,
    trialKey,
    asked: { vary, layout: givenLayout(resolved) },
    criteria: criteriaOf(resolved.settings),
    warnings: warningsOf(input),
    results: NO_RESULTS,
    judged: null,
  };
  if (store.hasStudy(workspace, name)) await handOverToRefits(workspace, name);
  await store.createStudy(workspace, name, study, plans);
  return study;
}

/** Criteria change no run. Trials that were once declared stay declared, unless the count is given anew. */
async function withGivenCriteria(
  { workspace, name }: StudyInput,
  { settings, sources }: Resolved,
): Promise<store.StoredStudy> {
  const stored = await store.readStudy(workspace, name);
  const given = Object.entries(criteriaOf(settings)).filter(([key]) => sources[key] === 'given');
  const study = { ...stored, criteria: { ...stored.criteria, ...Object.fromEntries(given) } };
  if (given.length > 0) await store.writeStudy(workspace, name, study);
  return study;
}

/** Rivals change no run and no verdict, so a finished study can be given them at any time. */
async function addRivals(input: StudyInput, options: StudyOptions): Promise<void> {
  const stored = await store.readStudy(input.workspace, input.name);
  const { against = [], results, judged } = stored;
  // A jump that has been settled since may have made a rival suspect.
  const rivalsBasis = auditBasis(input.dataset);
  const earlier = (stored.rivalsBasis === rivalsBasis && results.rivals) || [];
  const given = earlier.flatMap(({ kind, formula }) => (kind === 'given' ? [formula] : []));
  const isComplete = earlier.length > 0 && earlier.every(({ metrics }) => metrics) && isDeepStrictEqual(given, against);
  if (!judged || isComplete) return;
  try {
    const rivals = await rivalsOf(input, await storedRecord(input, results), { against, earlier }, options);
    await store.writeStudy(input.workspace, input.name, { ...stored, rivalsBasis, results: { ...results, rivals } });
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
  }
}

function finish(
  workspace: string,
  { name, against }: Input<'resumeStudy'>,
  options: StudyOptions,
  open: () => Promise<{ input: StudyInput; stored: store.StoredStudy }>,
) {
  return store.whileOwned(workspace, name, async (lost) => {
    const { input, stored } = await open();
    await refuseHindsight(input, against, false);
    const owned = { ...options, signal: AbortSignal.any([options.signal, lost]) };
    const asked = against?.length
      ? { ...stored, against: await settleAgainst(workspace, against, input.dataset) }
      : stored;
    if (asked !== stored) await store.writeStudy(workspace, name, asked);
    if (!stored.judged) await runStudy(input, asked, owned);
    await addRivals(input, owned);
    const study = await showStudy(workspace, name);
    // Once the lock is lost, what is stored under the name is another's.
    refuseLostLock();
    return study;
  });
}

export async function startStudy(
  workspace: string,
  request: Input<'study'>,
  options: StudyOptions,
): Promise<Result<'showStudy'>> {
  const { resolved, ...planned } = await planStudy(workspace, request);
  const shelves = [store.studyShelf(workspace)];
  const name = nameToStore(shelves, request.name ?? (await nameFor(planned)));
  const input = { ...planned, name };
  const threads = resolved.settings.threads ?? options.threads;
  return finish(workspace, { name, against: request.against }, { ...options, threads }, async () => {
    // Another process may have taken a name like it meanwhile.
    nameToStore(shelves, name);
    if (request.force || !store.hasStudy(workspace, name)) {
      await refuseHindsight(input, request.against);
      return { input, stored: await create(input, resolved, request.vary) };
    }
    if (await hasSamePlans(name, planned)) return { input, stored: await withGivenCriteria(input, resolved) };
    throw new UserError('other-study', { name, isFinished: (await store.readStudy(workspace, name)).judged !== null });
  });
}

export const resumeStudy = (
  workspace: string,
  request: Input<'resumeStudy'>,
  options: StudyOptions,
): Promise<Result<'showStudy'>> => finish(workspace, request, options, () => openStudy(workspace, request.name));
