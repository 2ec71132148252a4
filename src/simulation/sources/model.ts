import { datasetWarnings } from '../../contract/dataset-warnings';
import { message } from '../../contract/messages';
import type { ModelInfo, OpenedModel } from '../../contract/models';
import { spanLabels } from '../../contract/trading-dates';
import { columnsRead, isFormula } from '../../features/catalogue';
import { sizingKey } from '../../trading/sizing';
import { hashOf } from '../../workspace/hash';
import { decisionsKey, decisionsOf, type ModelDecisions } from '../decisions';
import { criteriaOf } from '../resolve';
import { spanOn } from '../in-sample';
import { type Provenance, recipeOf, type SignalSeries, type SignalSource } from '../signals';
import { rangesOfSplit } from '../split';
import type { Strategy } from '../strategy';

/** What a model's file says of it. One that has just been trained has no name or results yet. */
type ModelFacts = Pick<ModelInfo, 'weightsHash' | 'preset' | 'features' | 'dataset' | 'seen' | 'isLastFold'> &
  Partial<OpenedModel>;

/** A model that learned only up to some point of a longer record must not be judged on the rest of that record alone. */
function partOfRecord({ isLastFold, ranges, refitted }: ModelFacts, isOwn: boolean): Provenance['lastFold'] {
  if (!isOwn) return null;
  if (refitted && !refitted.isOtherMarket) return refitted.record.evidence.range;
  return isLastFold ? ranges?.test : null;
}

export function provenanceOf(model: ModelFacts, strategy: Strategy): Provenance {
  const { dataset, policySettings, accounting } = strategy;
  const { zone, hours, flatByClose } = dataset.instrument;
  const rules = [policySettings.confidence, accounting.longOnly, dataset.interval, zone, hours, flatByClose];
  // A frozen model is one trial, however many bars it is given.
  const sizing = sizingKey(accounting);
  const key = hashOf([model.weightsHash, model.features, sizing ? [...rules, sizing] : rules]);
  const isOwn = model.dataset.hash === dataset.hash || model.dataset.name === dataset.name;
  return {
    inputs: columnsRead(model.features),
    seen: spanOn(dataset, model, model.seen),
    keys: [key],
    recipe: recipeOf(model),
    caveats: model.dataset.interval === dataset.interval ? [] : ['other-interval'],
    lastFold: partOfRecord(model, isOwn),
  };
}

export function modelSeries(model: ModelFacts, strategy: Strategy, decisions: ModelDecisions): SignalSeries {
  const { positions, outputs } = decisions;
  const rows = { start: 0, end: positions.length / (strategy.dataset.members?.length ?? 1) };
  return { positions, outputs, rows, decisions: [decisions], provenance: provenanceOf(model, strategy), warnings: [] };
}

/** @param isAsStored its bars, costs and sizing are those of its stored results, so it should give those again */
export function modelSource(model: ModelFacts, strategy: Strategy, isAsStored = false): SignalSource {
  const { dataset, accounting, settings } = strategy;
  const { name = '', ranges, diagnoses, published, refitted, warnings = [] } = model;
  const seen = spanOn(dataset, model, model.seen);
  const isOwn = dataset.hash === model.dataset.hash;
  const [trained, given] = [model.dataset.interval, dataset.interval];
  const [{ scaler }] = strategy.model.members;
  const formulas = model.features.filter((name, index) => isFormula(name) && scaler[index].deviation === 0);
  const span = spanLabels(dataset, seen);
  const caveats = [
    ...(formulas.length > 0 ? [message('formula-inputs-unused', { formulas })] : []),
    ...(model.isLastFold && isOwn ? [message('last-fold-only')] : []),
    ...(trained === given ? [] : [message('other-interval', { trained, given })]),
  ];
  return {
    ...{ title: name, dataset, accounting, criteria: criteriaOf(settings), diagnoses },
    key: JSON.stringify([decisionsKey(strategy), provenanceOf(model, strategy)]),
    segments: [{ rows: { start: 0, end: dataset.bars }, strategy }],
    // A refitted model has no test range, so its bars are cut by what it saw.
    ...(isOwn &&
      !refitted && {
        published,
        ranges: ranges && rangesOfSplit(ranges, isAsStored ? model.metrics?.test?.netProfit : undefined),
      }),
    warnings: [...datasetWarnings(dataset, columnsRead(model.features)), ...warnings, ...caveats],
    inSampleWarning:
      refitted && (isOwn || dataset.name === model.dataset.name)
        ? message('refit-in-sample', { ...span, kind: refitted.record.kind, name: refitted.record.name })
        : message('in-sample', { ...span, otherDataset: isOwn ? undefined : model.dataset.name }),
    signalsOn: async (market, workspace) =>
      modelSeries(model, strategy, await decisionsOf(workspace, strategy, market)),
  };
}
