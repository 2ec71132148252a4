<!-- @component One run, going on or past: its progress, its curves and how it ended. -->
<script lang="ts">
  import { publishedCharts } from '../../../src/presentation/charts/training';
  import { grouped, percentDone } from '../../../src/presentation/format';
  import { PUBLISHED_CAUTION } from '../../../src/presentation/labels';
  import { describeRefit } from '../../../src/presentation/results';
  import ChartFigure from '../../chart/ChartFigure.svelte';
  import Badge from '../../controls/Badge.svelte';
  import CostsAndSizing from '../../controls/CostsAndSizing.svelte';
  import Diagnoses from '../../controls/Diagnoses.svelte';
  import InputImportance from '../../controls/InputImportance.svelte';
  import JobProgress from '../../controls/JobProgress.svelte';
  import Name from '../../controls/Name.svelte';
  import Notice from '../../controls/Notice.svelte';
  import SettingList from '../../controls/SettingList.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import TrainingNotes from '../../controls/TrainingNotes.svelte';
  import { failureOf } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import CurveGrid from './CurveGrid.svelte';
  import Curves from './Curves.svelte';
  import RunActions from './RunActions.svelte';
  import { fractionOf, originOf, type Run } from '../../state/runs';

  let { run }: { run: Run } = $props();

  const { name, state: status, job, model, unfinished } = $derived(run);
  const action = new Remote<unknown>();
  const dataset = $derived(library.datasets.find((listed) => listed.name === run.dataset));
  const isActive = $derived(status === 'Running' || status === 'Waiting');
  const failure = $derived(job && failureOf(job));
  /** A job knows more than the model that an earlier part of its run saved. */
  const story = $derived(job && !job.answer?.ok && job.curve.length > 0 ? job : (model ?? job));
  const curve = $derived((story === job && job?.curve.length ? job : (unfinished?.origin ?? story))?.curve ?? []);
  const origin = $derived(originOf(run));
  const asked = $derived(job && 'settings' in job.input ? job.input.settings : {});
  const isAsync = $derived(
    model ? !model.repeatable : job && 'settings' in job.input && job.input.settings.schedule === 'async',
  );
</script>

<section class="stack" aria-label="Run">
  <div class="row heading">
    <h2 class="truncate" aria-label={name}><Name {name} /></h2>
    {#if run.dataset}<span class="muted truncate">on {run.dataset}</span>{/if}
    <SimulatedBadge of={model?.dataset ?? dataset ?? { simulated: false }} />
    {#if isAsync}<Badge tone="warning">Not repeatable</Badge>{/if}
    <RunActions {run} {action} />
  </div>

  {#if action.error}<Notice tone="error">{action.error}</Notice>{/if}
  {#if job && isActive}
    <div class="row"><JobProgress {job} /></div>
  {:else if failure && (status === 'Failed' || status === 'Cancelled')}
    <Notice tone={status === 'Failed' ? 'error' : 'info'}>{failure.message}</Notice>
  {:else if unfinished && status !== 'Stopped'}
    <p class="muted">
      {status === 'Paused' ? 'Paused' : 'Its checkpoint is'} at {percentDone(fractionOf(run) ?? 0)}. Resume goes on from
      there.
    </p>
  {:else if model?.published}
    <Notice tone="warning">{PUBLISHED_CAUTION}</Notice>
  {:else if model}
    <p class="muted">
      {status} after {grouped(model.steps)} steps. The model has the weights of step {grouped(model.chosenStep)}.
      {describeRefit(model)}
      {#if model.refit && model.curve.length > 0}The curves are those of its LSTM alone, which stays flat on a faint
        edge.{/if}
    </p>
  {/if}
  {#if unfinished && origin}<CostsAndSizing accounting={origin.accounting} />{/if}
  <TrainingNotes notes={model?.trainingNotes} />
  <Diagnoses diagnoses={story?.diagnoses ?? []} />

  {#if model?.published}
    <CurveGrid>
      {#each publishedCharts(model.published.plots) as figure (figure.title)}<ChartFigure {...figure} card />{/each}
    </CurveGrid>
  {:else if curve.length > 0 || isActive}
    <CurveGrid>
      <Curves {curve} currency={model?.accounting.currency ?? dataset?.instrument.currency ?? ''} />
    </CurveGrid>
  {/if}
  {#if model && !isActive}<InputImportance of="model" name={model.name} version={model.weightsHash} card />{/if}
  {#if origin || Object.keys(asked).length > 0}
    <details open={status === 'Waiting'}>
      <summary>{origin ? 'Settings' : 'Settings that were entered'}, preset {run.preset}</summary>
      <SettingList settings={origin?.settings ?? asked} accounting={origin?.accounting} />
    </details>
  {/if}
  {#if story?.backend}<p class="muted small truncate">Back end: {story.backend}</p>{/if}
</section>

<style>
  section {
    flex: 1;
    gap: 10px;
    padding: 12px 16px 6px;
  }
  .heading {
    flex-wrap: wrap;
  }
  summary {
    margin-bottom: 6px;
    font-weight: 500;
    cursor: pointer;
  }
</style>
