<!-- @component What is tested, and on which bars. -->
<script lang="ts">
  import type { Dataset } from '../../../src/contract/datasets';
  import type { Model } from '../../../src/contract/models';
  import type { SourceRequest } from '../../../src/contract/backtest-request';
  import { fileNameOf } from '../../../src/presentation/format';
  import { library } from '../../state/library.svelte';
  import { openBacktest, shown } from '../../state/backtest.svelte';

  let { source, model, dataset }: { source: SourceRequest; model?: Model; dataset?: Dataset } = $props();

  function chooseDataset(name: string): void {
    if (source.kind === 'model') openBacktest({ ...source, dataset: name || undefined }, shown.compared);
    if (source.kind === 'positions' || source.kind === 'rule')
      openBacktest({ ...source, dataset: name }, shown.compared);
  }
</script>

<select aria-label="Model" bind:value={() => model?.name ?? '', (name) => openBacktest({ kind: 'model', model: name })}>
  {#if source.kind === 'positions'}<option value="" disabled>Positions: {fileNameOf(source.file)}</option>{/if}
  {#if source.kind === 'rule'}<option value="" disabled>Rule: {source.rule}</option>{/if}
  {#if source.kind === 'study'}<option value="" disabled>Study: {source.study}</option>{/if}
  {#each library.models as { name } (name)}<option value={name}>{name}</option>{/each}
</select>
{#if source.kind !== 'study'}
  <span class="muted">on</span>
  <select aria-label="Dataset" bind:value={() => (source.dataset ? (dataset?.name ?? '') : ''), chooseDataset}>
    {#if model}
      <option value="">{library.datasetNameOf(model)}, as it trained on it</option>
    {/if}
    {#each library.datasets as { name } (name)}<option value={name}>{name}</option>{/each}
  </select>
{/if}

<style>
  select {
    width: auto;
    min-width: 96px;
    max-width: 240px;
    field-sizing: content;
  }
</style>
