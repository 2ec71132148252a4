// A refitted model's verdict. It is that of its record, judged again on each reading by all that is known today.
import { isDeepStrictEqual } from 'node:util';
import type { Dataset } from '../../contract/datasets';
import { UserError } from '../../contract/errors';
import { message, type Text } from '../../contract/messages';
import { type Model, type ModelInfo, type OpenedModel, refitWarnings } from '../../contract/models';
import type { CarriedRecord, Refitted } from '../../contract/refitted';
import { type Evidence, type Judgement, marked } from '../../contract/verdict';
import { asUntested } from '../../presentation/refit';
import { basketWarnings } from '../../simulation/cost-warnings';
import { versionsIfAny } from '../../simulation/dataset-versions';
import { indexModels } from '../../workspace/model-index';
import { annotateModel } from '../../workspace/models';
import { readStudy } from '../../workspace/studies';
import { countTrials, hasTrial } from '../../workspace/trials';
import { outlookOf } from '../expected-range';
import { auditBasis, judgeAgain, trialKeyOf } from '../study/show-study';
import { verdictOf } from '../verdict';

/** What its study says now, if that is still here: its jumps may have been settled, or more trials declared. */
async function ofItsStudy(workspace: string, record: CarriedRecord, tested?: Dataset): Promise<CarriedRecord> {
  if (record.kind !== 'study') return record;
  const stored = await readStudy(workspace, record.name).catch((error) =>
    error instanceof UserError ? null : Promise.reject(error),
  );
  if (!stored?.judged || trialKeyOf(stored) !== record.trialKey) return record;
  const { evidence, trials, minSharpe } = await judgeAgain(workspace, record.name, stored, stored.judged, tested);
  const audited = tested && { evidence, auditBasis: auditBasis(tested) };
  return {
    ...record,
    ...audited,
    minSharpe,
    declared: stored.criteria.trials,
    trials: Math.max(trials, record.trials),
  };
}

async function standingOf(workspace: string, stored: CarriedRecord) {
  const tested = (await versionsIfAny(workspace, stored))?.original;
  const record = await ofItsStudy(workspace, stored, tested);
  const logged = await countTrials(workspace, record.footprint, record.trialKey);
  // A workspace that never logged its trial has none of those that it was counted among.
  const isHome = await hasTrial(workspace, record.trialKey);
  const atHome = Math.max(record.trials, isHome ? record.declared + logged : 0);
  return { record: { ...record, trials: atHome }, trials: atHome + (isHome ? 0 : logged), tested };
}

/** For the next model in this workspace, which will count this workspace's trials again for itself. */
export const recordToday = async (workspace: string, record: CarriedRecord): Promise<CarriedRecord> =>
  (await standingOf(workspace, record)).record;

/** For a file that leaves the workspace, and its log of trials, behind. */
export async function forExport(workspace: string, info: Model): Promise<Model> {
  const { refitted, trials = 1, ...judged } = await withCarriedVerdict(workspace, info);
  return { ...judged, trials, refitted: refitted && { ...refitted, record: { ...refitted.record, trials } } };
}

/** Before a study is deleted or replaced: what has been declared or settled in it goes into the files of its refits. */
export async function handOverToRefits(workspace: string, study: string): Promise<void> {
  const { entries } = await indexModels(workspace);
  for (const { name, json } of entries.filter(({ json }) => json.includes('"refitted":'))) {
    const { refitted }: ModelInfo = JSON.parse(json);
    if (refitted?.record.kind !== 'study' || refitted.record.name !== study) continue;
    const record = await recordToday(workspace, refitted.record);
    if (!isDeepStrictEqual(record, refitted.record))
      await annotateModel(workspace, name, () => ({ refitted: { ...refitted, record } }));
  }
}

function withCaveat(evidence: Evidence): Evidence {
  const { audit } = evidence;
  return { ...evidence, audit: audit && { ...audit, caveats: [...audit.caveats, 'refit-differs'] } };
}

type Standing = Awaited<ReturnType<typeof standingOf>>;

function judgedBy({ record, trials, tested }: Standing, stored: Refitted): Judgement & { refitted: Refitted } {
  const isEdited = tested && auditBasis(tested) !== record.auditBasis;
  const edit = message('refit-audit-edited');
  const isNews = isEdited && !stored.differences.some((known) => isDeepStrictEqual(known, edit));
  const differences: Text[] = [...stored.differences, ...(isNews ? [edit] : [])];
  const evidence = differences.length > 0 ? withCaveat(record.evidence) : record.evidence;
  const carried = verdictOf(evidence, trials, record.minSharpe, 'refitted');
  const judgement = stored.isOtherMarket && carried.conclusion.code === 'failed' ? asUntested(carried) : carried;
  const metrics = marked({ ...record.metrics, suspect: undefined }, judgement);
  return { ...judgement, refitted: { ...stored, differences, record: { ...record, metrics } } };
}

/** Gives refitted models their verdicts, and leaves others as they are. Refits of one record share the work. */
export function carriedVerdicts(workspace: string) {
  const standings = new Map<string, Promise<Standing>>();
  return async <Info extends ModelInfo>(info: Info): Promise<Info & Partial<Judgement>> => {
    if (!info.refitted) return info;
    const key = JSON.stringify(info.refitted.record);
    const standing = standings.get(key) ?? standingOf(workspace, info.refitted.record);
    standings.set(key, standing);
    return { ...info, ...judgedBy(await standing, info.refitted) };
  };
}

export const withCarriedVerdict = <Info extends ModelInfo>(workspace: string, info: Info) =>
  carriedVerdicts(workspace)(info);

/** What goes with a refitted model when it is opened. A profit that cannot be believed predicts nothing. */
export function carriedNotes(model: Model): Pick<OpenedModel, 'warnings' | 'outlook'> {
  const [{ expectation, verdict, accounting, dataset }, warnings] = [model, refitWarnings(model)];
  const isPredicted = expectation && verdict !== 'suspect' && warnings.length === 0;
  return {
    warnings: [...warnings, ...basketWarnings(accounting, dataset.simulated)],
    outlook: isPredicted ? outlookOf(expectation) : undefined,
  };
}
