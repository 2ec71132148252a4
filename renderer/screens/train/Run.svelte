<!-- @component A training job: its progress, its curves and how it ended. -->
<script lang="ts">
  import Square from '@lucide/svelte/icons/square';
  import type { TrainingPoint } from '../../../src/contract/events';

  import Attribution from '../../chart/Attribution.svelte';
  import Curve from '../../chart/Curve.svelte';
  import Diagnoses from '../../controls/Diagnoses.svelte';
  import JobProgress from '../../controls/JobProgress.svelte';
  import Notice from '../../controls/Notice.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { formatCompact, formatCount } from '../../format';
  import { failureOf, jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import { datasetOf, nameOf, type Run } from './runs';

  let { job }: { job: Run } = $props();

  const dataset = $derived(library.datasets.find(({ name }) => name === datasetOf(job)));
  const failure = $derived(failureOf(job));
  const model = $derived(job.answer?.ok ? job.answer.value : null);
  const backend = $derived(model?.backend ?? job.backend);

  const pointsOf = (field: keyof TrainingPoint) =>
    job.curve.flatMap(({ step, [field]: value }) => (value === null ? [] : { step, value }));
  /** A run with no validation range, or an agent that draws no actions, lacks a curve. */
  const has = (field: keyof TrainingPoint): boolean =>
    (job.curve.length === 0 && !job.answer) || pointsOf(field).length > 0;
  const decimals = (digits: number) => (value: number) =>
    value.toLocaleString('en-US', { maximumFractionDigits: digits, signDisplay: 'negative' }).replace('-', '−');
</script>

<section class="stack" aria-label="Run">
  <div class="row">
    <h2 class="truncate">{nameOf(job)}</h2>
    <span class="muted truncate">on {datasetOf(job)}</span>
    {#if dataset}<SimulatedBadge of={dataset} />{/if}
    {#if model}
      <button class="button primary push" onclick={() => go('Backtest', { model: model.name })}>Open backtest</button>
    {:else if failure}
      <button class="button push" onclick={() => jobs.dismiss(job.id)}>Dismiss</button>
    {:else}
      <button
        class="button push"
        title="Stop, and keep the best weights so far"
        disabled={job.status === 'stopping'}
        onclick={() => jobs.stop(job.id)}
      >
        <Square size={11} fill="currentColor" /> Stop
      </button>
    {/if}
  </div>

  {#if failure}
    <Notice tone={failure.kind === 'cancelled' ? 'info' : 'error'}>{failure.message}</Notice>
  {:else if model}
    <p class="muted">
      {model.stopped ? 'Stopped' : 'Finished'} after {formatCount(model.steps)} steps. The model has the weights of step
      {formatCount(model.chosenStep)}.
    </p>
  {:else}
    <div class="row"><JobProgress {job} /></div>
  {/if}
  <Diagnoses diagnoses={job.diagnoses} />

  <div class="curves">
    {#if has('reward')}<Curve
        title="Reward"
        help="The mean reward of a step on the train range, in deviations of a bar's move. It is shaped for learning and is not money."
        unit="a step"
        points={pointsOf('reward')}
        format={decimals(4)}
      />{/if}
    {#if has('validationProfit')}
      <Curve
        title="Validation profit"
        help="Net profit on the validation range, at real costs. The weights are chosen by it, so its best is flattering: only the test range is a result."
        unit={dataset?.instrument.currency ?? ''}
        points={pointsOf('validationProfit')}
        format={decimals(2)}
      />
    {/if}
    {#if has('entropy')}
      <Curve
        title="Entropy"
        help="How undecided the agent is: 1.099 is a pure guess, and 0 is certainty."
        unit="nats"
        points={pointsOf('entropy')}
        format={decimals(3)}
      />
    {/if}
    {#if has('stepsPerSecond')}<Curve
        title="Speed"
        help="Bars learned from in a second, over all workers."
        unit="steps a second"
        points={pointsOf('stepsPerSecond')}
        format={formatCompact}
      />{/if}
  </div>
  <div class="row">
    {#if backend}<span class="muted small truncate">Back end: {backend}</span>{/if}<Attribution />
  </div>
</section>

<style>
  section {
    flex: 1;
    gap: 10px;
    padding: 12px 16px 6px;
  }
  .curves {
    display: grid;
    flex: 1 1 0;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    grid-auto-rows: minmax(0, 1fr);
    gap: 12px;
    min-height: 320px;
  }
</style>
