<script lang="ts">
  import { onMount } from 'svelte';
  import Empty from '../../controls/Empty.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Screen from '../../controls/Screen.svelte';
  import Split from '../../controls/Split.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { go, place } from '../../state/place.svelte';
  import Run from './Run.svelte';
  import { allRuns, nameOf } from './runs';
  import TrainForm from './TrainForm.svelte';
  import UnfinishedRuns from './UnfinishedRuns.svelte';

  const runs = $derived(allRuns());
  const run = $derived(runs.find(({ id }) => id === place.run) ?? runs.at(-1));
  const dataset = $derived(library.datasets.find(({ name }) => name === place.dataset) ?? library.datasets.at(0));

  // Whoever watches a run to its end is taken on to its backtest.
  onMount(() =>
    jobs.onEnd(async ({ id }) => {
      if (run?.id !== id || !run.answer?.ok) return;
      const { name } = run.answer.value;
      await library.refresh();
      if (place.screen === 'Train') go('Backtest', { model: name });
    }),
  );
</script>

<Screen title="Train">
  {#snippet toolbar()}
    {#if runs.length > 1}
      <div class="row push runs" role="group" aria-label="Runs">
        {#each runs as other (other.id)}
          <button class="button quiet" aria-pressed={other === run} onclick={() => go('Train', { run: other.id })}>
            {nameOf(other)}
          </button>
        {/each}
      </div>
    {/if}
  {/snippet}

  <Split id="train" direction="horizontal" size={34} minSizes={[22, 35]}>
    {#snippet first()}
      <Loaded remote={library.datasetList} what="the datasets" retry={() => library.refresh()}>
        {#if dataset}
          <TrainForm {dataset} />
        {:else}
          <Empty title="No datasets yet" detail="An agent needs bars to learn from.">
            <button class="button primary" onclick={() => go('Data')}>Go to Data</button>
          </Empty>
        {/if}
      </Loaded>
    {/snippet}
    {#snippet second()}
      {#if run}
        {#key run.id}<Run job={run} />{/key}
      {:else}
        <Empty
          title="Nothing is training"
          detail="Choose a dataset, check the costs and press Train. The learning curves are drawn here, and you can stop at any time and keep the best weights so far."
        />
      {/if}
      <UnfinishedRuns />
    {/snippet}
  </Split>
</Screen>

<style>
  .runs {
    gap: 2px;
    overflow-x: auto;
  }
</style>
