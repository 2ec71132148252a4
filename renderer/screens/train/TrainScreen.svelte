<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import { onMount } from 'svelte';
  import { isLong } from '../../../src/contract/jobs';
  import Empty from '../../controls/Empty.svelte';
  import ListSearch from '../../controls/ListSearch.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Screen from '../../controls/Screen.svelte';
  import Split from '../../controls/Split.svelte';
  import UnreadableList from '../../controls/UnreadableList.svelte';
  import { backtestModel } from '../../state/backtest.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { matching } from '../../state/listing';
  import { go, place } from '../../state/place.svelte';
  import Experiment from './Experiment.svelte';
  import ExperimentForm from './ExperimentForm.svelte';
  import RunList, { runRows } from './RunList.svelte';
  import { allRuns } from '../../state/runs';
  import RunView from './RunView.svelte';
  import TrainForm from './TrainForm.svelte';

  const runs = $derived(allRuns());
  const experiments = $derived(jobs.named('paperExperiment'));
  const rows = $derived(runRows(runs, experiments));
  const found = $derived(matching(rows, place.lists.runs, (row) => [row.name, row.status, row.dataset, row.preset]));
  const chosen = $derived(runs.find(({ name, job }) => name === place.run || job?.id === place.run));
  const experiment = $derived(
    experiments.find(({ id }) => id === place.run) ?? (runs.length === 0 ? experiments.at(-1) : undefined),
  );
  const run = $derived(experiment ? undefined : (chosen ?? runs.at(0)));
  const dataset = $derived(library.datasets.find(({ name }) => name === place.dataset) ?? library.datasets.at(0));
  let isExperimenting = $state(false);

  // Whoever watches the last run to its end is taken on to its backtest, unless they are setting up another.
  onMount(() =>
    jobs.onEnd(async ({ id }) => {
      const answer = run?.job?.id === id ? run.job.answer : null;
      const isBusy = jobs.active.some(isLong) || isExperimenting || document.activeElement?.matches('input, select');
      if (!answer?.ok || answer.value.published || isBusy) return;
      await library.refresh();
      if (place.screen === 'Train') backtestModel(answer.value.name);
    }),
  );
</script>

<Screen title="Train">
  {#snippet toolbar()}
    <ListSearch
      placeholder="Search the runs"
      noun={['run']}
      found={found.length}
      total={rows.length}
      bind:search={place.lists.runs.search}
    />
    <button
      class="button push"
      disabled={!dataset || Boolean(dataset.members)}
      title={dataset
        ? dataset.members && 'It is an experiment on one instrument, and this dataset is a basket.'
        : 'Import a dataset first.'}
      onclick={() => (isExperimenting = true)}
    >
      <FlaskConical size={14} /> The paper's experiment…
    </button>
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
      {#if run || experiment}
        <Split id="runs" direction="vertical" size={72} minSizes={[35, 14]}>
          {#snippet first()}
            {#if experiment}
              <Experiment job={experiment} />
            {:else if run}
              {#key run.name}<RunView {run} />{/key}
            {/if}
          {/snippet}
          {#snippet second()}
            <RunList rows={found} selected={experiment?.id ?? run?.name} />
            <UnreadableList items={library.unfinishedList.value?.unreadable ?? []} />
          {/snippet}
        </Split>
      {:else}
        <Empty
          title="No runs yet"
          detail="Choose a dataset, check the costs and press Train. The learning curves are drawn here, and you can pause or stop at any time."
        />
      {/if}
    {/snippet}
  </Split>
</Screen>

{#if isExperimenting && dataset}<ExperimentForm dataset={dataset.name} onclose={() => (isExperimenting = false)} />{/if}
