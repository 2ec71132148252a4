// A stored study as it stands today: more trials may have been made since, and its jumps settled.
import { datasetWarnings } from '../../contract/dataset-warnings';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { type Evidence, evidence as evidenceSchema, type Judgement, marked } from '../../contract/verdict';
import { type Message, message } from '../../contract/messages';
import type { Metrics } from '../../contract/metrics';
import type { RivalResult } from '../../contract/rivals';
import type { Result } from '../../contract/operations';
import { basketWarnings } from '../../simulation/cost-warnings';
import { changesSince } from '../../simulation/dataset-changes';
import { versionsIfAny } from '../../simulation/dataset-versions';
import { gatherEvidence } from '../evidence';
import { verdictOf } from '../verdict';
import { testRows } from './walk-forward';
import { cachedValue } from '../../workspace/cache';
import { hashOf } from '../../workspace/hash';
import { finishedRuns, readStudy, readStudyInBrief, type StoredStudy } from '../../workspace/studies';
import { countTrials } from '../../workspace/trials';
import { trialKeyOfFormat1 } from './format-1';
import { loadInput, storedRecord } from './open-study';
import { accountSettingsOf, layoutOf, recipeOf } from './recipe';
import { allRuns, columnsChosen } from './runs';
import { savedModelName } from './saved-model';

type Judged = NonNullable<StoredStudy['judged']>;

/** What a user can say of a dataset later that bears on whether a result on it is believed. */
export const auditBasis = ({ simulated, adjustments, realJumps = [] }: Dataset): string =>
  JSON.stringify([simulated, adjustments.filter(({ confirmed }) => !confirmed).map(({ time }) => time), realJumps]);

export const trialKeyOf = (stored: StoredStudy): string => stored.trialKey ?? trialKeyOfFormat1(stored);

function gatherAgain(workspace: string, name: string, stored: StoredStudy, dataset: Dataset): Promise<Evidence> {
  const { design, results, createdAt, judged } = stored;
  const key = hashOf(['evidence', design, createdAt, auditBasis(dataset)]);
  return cachedValue(workspace, key, evidenceSchema, async () => {
    const input = await loadInput(workspace, name, stored, dataset);
    const [positions, inputs] = [await storedRecord(input, results), columnsChosen(input, results)];
    const [rows, caveats] = [testRows(design), judged?.evidence.audit?.caveats];
    return gatherEvidence({ ...input, accounting: design.accounting, positions, inputs, rows, caveats });
  });
}

function whyChanged({ first, basis }: Judged, now: Judgement, dataset: Dataset | undefined): Message | undefined {
  if (!first) return message('judged-by-older', { minSharpe: now.minSharpe });
  if (first.verdict === now.verdict) return undefined;
  return message('verdict-changed', {
    was: first.verdict,
    trials: [first.trials, now.trials],
    minSharpe: [first.minSharpe, now.minSharpe],
    isEdited: !!dataset && basis !== auditBasis(dataset),
  });
}

/** @param dataset as the study was made on it, if its bars are still in the workspace */
export async function judgeAgain(
  workspace: string,
  name: string,
  stored: StoredStudy,
  judged: Judged,
  dataset?: Dataset,
) {
  const evidence =
    dataset && judged.basis !== auditBasis(dataset)
      ? await gatherAgain(workspace, name, stored, dataset).catch((error) =>
          error instanceof UserError ? judged.evidence : Promise.reject(error),
        )
      : judged.evidence;
  const counted = Math.max(1, await countTrials(workspace, judged.footprint, trialKeyOf(stored)));
  const { trials, minSharpe } = stored.criteria;
  const judgement = verdictOf(evidence, trials + counted, minSharpe, 'learned');
  return { ...judgement, changed: whyChanged(judged, judgement, dataset) };
}

export function summaryOf(rivals: RivalResult[], { suspect, trades, netProfit }: Metrics): Message {
  return message('rivals-compared', {
    agent: suspect ? 'suspect' : trades === 0 ? 'flat' : netProfit < 0 ? 'losing' : 'traded',
    rivals: rivals.map(({ kind, standing, metrics }) => ({
      kind,
      standing,
      isRuined: Boolean(metrics?.ruinedAt),
      isSuspect: Boolean(metrics?.suspect),
    })),
  });
}

async function standingOf(workspace: string, name: string, stored: StoredStudy) {
  const { createdAt, design, results, judged } = stored;
  const versions = await versionsIfAny(workspace, { ...design, createdAt });
  const runs = { done: (await finishedRuns(workspace, name)).length, total: allRuns(design).length };
  const judgement = judged && (await judgeAgain(workspace, name, stored, judged, versions?.original));
  const dataset = { ...design.dataset, name: versions?.current.name ?? design.dataset.name };
  const metrics = results.metrics && marked(results.metrics, judgement);
  return { versions, judgement, standing: { name, createdAt, dataset, runs, finished: judged !== null, metrics } };
}

export async function studyRow(workspace: string, name: string): Promise<Result<'listStudyRows'>['studies'][number]> {
  const stored = await readStudyInBrief(workspace, name);
  const { judgement, standing } = await standingOf(workspace, name, stored);
  const { candidates, accounting } = stored.design;
  const presets = [...new Set(candidates.map(({ preset }) => preset))];
  return {
    ...standing,
    verdict: judgement?.verdict,
    heading: judgement?.heading,
    presets,
    currency: accounting.currency,
  };
}

export async function showStudy(workspace: string, name: string): Promise<Result<'showStudy'>> {
  const stored = await readStudy(workspace, name);
  const { design, results } = stored;
  const { versions, judgement, standing } = await standingOf(workspace, name, stored);
  const chosen = judgement?.evidence.audit?.restsOn.columns;
  // Those stored at the start are of every setting searched, and of jumps that may have been settled since.
  const own =
    versions && chosen
      ? [
          ...datasetWarnings(versions.original, chosen),
          ...basketWarnings(design.accounting, design.dataset.simulated),
          ...(design.trainingNotes ?? []),
        ]
      : stored.warnings;
  const warnings = [...own, ...(versions ? changesSince(versions, 'study') : [])];
  const { metrics } = standing;
  const compared = {
    accountSettings: accountSettingsOf(stored),
    layout: layoutOf(design),
    recipe: recipeOf(stored),
    rivals: results.rivals ?? null,
    rivalsSummary: results.rivals && metrics ? summaryOf(results.rivals, metrics) : null,
  };
  const model = await savedModelName(workspace, name, stored);
  return { ...judgement, ...results, model, ...compared, ...design, ...standing, warnings };
}
