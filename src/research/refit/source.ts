// The recipe and the out-of-sample record of whatever is to be refitted.
import { UserError } from '../../contract/errors';
import { basisOf } from '../../contract/made-on';
import type { Model } from '../../contract/models';
import type { Refitted, SourceKind } from '../../contract/refitted';
import { runBacktest } from '../../simulation/backtest';
import type { Origin } from '../../simulation/dataset-versions';
import { modelSource } from '../../simulation/sources/model';
import { openStrategy } from '../../simulation/strategy';
import { agentOfModel } from '../../training/plan';
import { loadMarket } from '../../workspace/markets';
import { openEach } from '../../workspace/files';
import { hashWeights } from '../../workspace/model-file';
import { hasModel, readModel } from '../../workspace/models';
import { hasStudy, readStudy, studyNames } from '../../workspace/studies';
import { footprintOf } from '../../workspace/trials';
import { expectationOfRecord } from '../expected-range';
import { judge } from '../judge';
import { shapeOf } from '../study/folds';
import { openStudy, storedRecord } from '../study/open-study';
import { readSeeds } from '../study/runs';
import { auditBasis, judgeAgain, trialKeyOf } from '../study/show-study';
import { testRows } from '../study/walk-forward';
import { keyOf } from '../trials';
import { recordToday } from './carried-verdict';
import { candidateOf } from './recipe';

export interface RefitSource extends Pick<Refitted, 'recipe' | 'record'> {
  /** The bars that it was itself made on. For a refitted model they are not the record's. */
  origin: Origin;
}

async function ofStudy(workspace: string, name: string): Promise<RefitSource> {
  const { input, stored } = await openStudy(workspace, name);
  const { design, plans, dataset, market } = input;
  const { judged, results, createdAt } = stored;
  if (!judged || !results.metrics || !results.buyAndHold) throw new UserError('study-unfinished', { name });
  const { accounting, folds, seeds, candidates } = design;
  const { evidence, trials, minSharpe } = await judgeAgain(workspace, name, stored, judged, dataset);
  const positions = await storedRecord(input, results);
  const { train, validation } = folds[0];
  return {
    origin: { ...design, createdAt },
    recipe: {
      candidates: plans[plans.length - 1].map((plan, index) => candidateOf(plan, candidates[index].varied)),
      seeds,
      window: design.window === 'rolling' ? validation.end - train.start : null,
      gap: validation.start - train.end,
      validationShare: shapeOf(design).validationShare,
    },
    record: {
      ...{ kind: 'study', name, evidence, trials, minSharpe, from: train.from, ...basisOf(dataset, accounting) },
      ...{ metrics: results.metrics, buyAndHold: results.buyAndHold, footprint: judged.footprint },
      expectation: expectationOfRecord({ market, accounting, positions, rows: testRows(design) }),
      trialKey: trialKeyOf(stored),
      declared: stored.criteria.trials,
      auditBasis: auditBasis(dataset),
    },
  };
}

async function ofTrainedModel(workspace: string, info: Model): Promise<RefitSource> {
  const { name, preset, features, ranges } = info;
  const refusal = info.stopped ? 'stopped' : info.ancestors.length > 0 ? 'trained-further' : null;
  if (refusal) throw new UserError('cannot-refit', { model: name, reason: refusal });
  const strategy = await openStrategy(workspace, { model: name });
  const agent = agentOfModel({ preset, settings: strategy.settings }, strategy.model.members[0].design);
  if (!agent.can.study) throw new UserError('cannot-refit', { model: name, reason: 'published' });
  const { dataset, accounting, settings, sources } = strategy;
  const [source, market] = [modelSource(strategy.model.info, strategy, true), await loadMarket(workspace, dataset)];
  const { records, headline } = runBacktest({ source, market, series: await source.signalsOn(market, workspace) });
  const [tested] = records;
  if (!ranges.test || !tested) throw new UserError('cannot-refit', { model: name, reason: 'untested' });

  const { evidence, trials, minSharpe } = await judge(workspace, tested);
  const { train, test } = ranges;
  const split = { train, validation: { start: train.end, end: test.start }, test };
  const plan = { preset, agent: agent.name, features, settings, sources, accounting, split, lineage: null, threads: 1 };
  return {
    origin: info,
    recipe: {
      candidates: [candidateOf(plan)],
      seeds: [settings.seed],
      window: train.start > 0 ? test.start - train.start : null,
      gap: 0,
      validationShare: (test.start - train.end) / (test.start - train.start),
    },
    record: {
      ...{ kind: 'model', name, evidence, trials, minSharpe, from: train.from, ...basisOf(dataset, accounting) },
      ...{ metrics: headline.metrics, buyAndHold: headline.buyAndHold },
      footprint: footprintOf(dataset, market, tested.rows),
      expectation: expectationOfRecord(tested),
      trialKey: keyOf(tested),
      declared: tested.criteria.trials,
      auditBasis: auditBasis(dataset),
    },
  };
}

/** By its weights, since a model can be renamed, and another study can take its study's name. */
async function isLastFoldOf(workspace: string, name: string, model: Model): Promise<boolean> {
  const { design, results, judged } = await readStudy(workspace, name);
  if (!model.isLastFold || !judged || design.dataset.hash !== model.dataset.hash) return false;
  const last = results.byFold.length - 1;
  const seeds = await readSeeds({ workspace, name, design }, last, results.byFold[last].chosen);
  return hashWeights(seeds.flatMap((run) => (run ? [run.member] : []))) === model.weightsHash;
}

export async function sourceOfRefitted(workspace: string, origin: Origin, refitted: Refitted): Promise<RefitSource> {
  return { origin, recipe: refitted.recipe, record: await recordToday(workspace, refitted.record) };
}

async function ofModel(workspace: string, name: string): Promise<RefitSource> {
  const { info } = await readModel(workspace, name);
  if (info.refitted) return sourceOfRefitted(workspace, info, info.refitted);
  if (!info.isLastFold) return ofTrainedModel(workspace, info);
  const names = (await studyNames(workspace)).sort((a, b) => Number(b === name) - Number(a === name));
  const { items } = await openEach(names, async (study) =>
    (await isLastFoldOf(workspace, study, info)) ? [study] : [],
  );
  const [study] = items.flat();
  if (study === undefined) throw new UserError('cannot-refit', { model: name, reason: 'study-gone' });
  return ofStudy(workspace, study);
}

/** A study shares its name with its last fold's model, and either stands for the study. */
async function kindOf(workspace: string, name: string): Promise<SourceKind> {
  const [isStudy, isModel] = [hasStudy(workspace, name), hasModel(workspace, name)];
  if (!isStudy && !isModel) throw new UserError('no-refit-source', { name });
  if (isStudy && isModel) {
    const { isLastFold, refitted } = (await readModel(workspace, name)).info;
    const isOfStudy = isLastFold || (refitted?.record.kind === 'study' && refitted.record.name === name);
    if (!isOfStudy) throw new UserError('refit-source-unclear', { name });
  }
  return isStudy ? 'study' : 'model';
}

export async function openRefitSource(workspace: string, name: string, kind?: SourceKind): Promise<RefitSource> {
  return (kind ?? (await kindOf(workspace, name))) === 'study' ? ofStudy(workspace, name) : ofModel(workspace, name);
}
