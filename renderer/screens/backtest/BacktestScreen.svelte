<script lang="ts">
  import Badge from '../../controls/Badge.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import NoModels from '../../controls/NoModels.svelte';
  import Screen from '../../controls/Screen.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { describeDataset, formatCount } from '../../format';
  import { library } from '../../state/library.svelte';
  import { go, place } from '../../state/place.svelte';
  import Backtest from './Backtest.svelte';

  const model = $derived(library.models.find(({ name }) => name === place.model) ?? library.models.at(0));
  // Otherwise a run that ends would put its own model in the place of the one being read.
  $effect(() => {
    if (model && !library.modelList.pending) place.model = model.name;
  });

  // A name can be given to other bars later; only the hash says which ones the model knows.
  const candidates = $derived(library.datasets.filter(({ hash }) => hash === model?.dataset.hash));
  const dataset = $derived(candidates.find(({ name }) => name === model?.dataset.name) ?? candidates.at(0));
  const subject = $derived(JSON.stringify([model?.name, model?.createdAt, dataset]));
</script>

<Screen title="Backtest">
  {#snippet toolbar()}
    {#if model}
      <select aria-label="Model" bind:value={() => model.name, (name) => go('Backtest', { model: name })}>
        {#each library.models as { name } (name)}<option value={name}>{name}</option>{/each}
      </select>
      <span class="muted truncate">
        on {dataset ? `${dataset.name}: ${describeDataset(dataset)}` : model.dataset.name}
      </span>
      <SimulatedBadge of={model.dataset} />
      {#if model.stopped}<Badge>Stopped at step {formatCount(model.steps)}</Badge>{/if}
    {/if}
  {/snippet}

  <Loaded remote={library.modelList} what="the models" retry={() => library.refresh()}>
    <Loaded remote={library.datasetList} what="the datasets" retry={() => library.refresh()}>
      {#if model}
        {#key subject}<Backtest {model} />{/key}
      {:else}
        <NoModels detail="Train an agent, and its trades and results will be here." />
      {/if}
    </Loaded>
  </Loaded>
</Screen>

<style>
  select {
    flex: none;
    width: auto;
    min-width: 160px;
    max-width: 320px;
    field-sizing: content;
  }
</style>
