// The engine is asked by name, so the window holds names. Each follows its item through a rename, made here or on the
// command line, and none passes to another item that takes the name.
import type { Renaming } from '../../src/contract/identity';
import { shown } from './backtest.svelte';
import { draft, followDatasetsInDraft } from './draft.svelte';
import { instrumentEdits } from './instrument-edits.svelte';
import { jobs } from './jobs.svelte';
import { place } from './place.svelte';
import { type Examined, examination } from './scan.svelte';

function followModels(renamed: Renaming): void {
  const kept = (names: string[]): string[] => names.flatMap((name) => renamed(name) ?? []);
  jobs.followRenaming('model', renamed);
  place.listed &&= renamed(place.listed);
  place.ticked = kept(place.ticked);
  if (typeof place.run === 'string') place.run = renamed(place.run);
  // One that is gone keeps its name, so that the form refuses it and does not start afresh unasked.
  draft.fromModel &&= renamed(draft.fromModel) ?? draft.fromModel;

  const compared = shown.compared.flatMap((other) => (typeof other === 'string' ? renamed(other) : other) ?? []);
  if (JSON.stringify(compared) !== JSON.stringify(shown.compared)) shown.compared = compared;
  if (shown.source?.kind !== 'model') return;
  const model = renamed(shown.source.model);
  if (model) shown.source.model = model;
  else shown.source = null;
}

function followDatasets(renamed: Renaming): void {
  jobs.followRenaming('dataset', renamed);
  place.dataset &&= renamed(place.dataset);
  place.described &&= renamed(place.described);
  followDatasetsInDraft(renamed);
  instrumentEdits.followRenaming(renamed);

  const { source } = shown;
  if (source && 'dataset' in source && source.dataset) source.dataset = renamed(source.dataset) ?? source.dataset;

  const { current } = examination;
  if (!current) return;
  const dataset = renamed(current.request.dataset);
  if (dataset === current.request.dataset) return;
  examination.set(dataset ? ({ ...current, request: { ...current.request, dataset } } as Examined) : null);
}

export const followRenaming = { model: followModels, dataset: followDatasets };
