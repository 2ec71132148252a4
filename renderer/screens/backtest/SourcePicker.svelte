<!-- @component What is tested, and on which bars. -->
<script lang="ts">
  import type { Dataset } from '../../../src/contract/datasets';
  import type { Model } from '../../../src/contract/models';
  import type { SourceRequest } from '../../../src/contract/backtest-request';
  import { fileNameOf } from '../../../src/presentation/format';
  import NameSelect from '../../controls/NameSelect.svelte';
  import { library } from '../../state/library.svelte';
  import { openBacktest, shown } from '../../state/backtest.svelte';

  let { source, model, dataset }: { source: SourceRequest; model?: Model; dataset?: Dataset } = $props();

  function chooseDataset(name: string): void {
    if (source.kind === 'model') openBacktest({ ...source, dataset: name || undefined }, shown.compared);
    if (source.kind === 'positions' || source.kind === 'rule')
      openBacktest({ ...source, dataset: name }, shown.compared);
  }

  /** What is shown in place of a model. */
  const other = $derived.by(() => {
    if (source.kind === 'positions') return `Positions: ${fileNameOf(source.file)}`;
    if (source.kind === 'rule') return `Rule: ${source.rule}`;
    return source.kind === 'study' ? `Study: ${source.study}` : undefined;
  });
</script>

<div>
  <NameSelect
    aria-label="Model"
    items={library.models}
    blank={other}
    isBlankFixed
    bind:value={() => model?.name ?? '', (name) => openBacktest({ kind: 'model', model: name })}
  />
</div>
{#if source.kind !== 'study'}
  <span class="muted">on</span>
  <div class="bars">
    <NameSelect
      aria-label="Dataset"
      items={library.datasets}
      blank={model && `${library.datasetNameOf(model)}, as it trained on it`}
      bind:value={() => (source.dataset ? (dataset?.name ?? '') : ''), chooseDataset}
    />
  </div>
{/if}

<style>
  div {
    flex: 2000 1 110px;
    min-width: 0;
    max-width: max-content;
  }
  .bars {
    flex: 1000 1 90px;
  }
  div :global(select) {
    max-width: 400px;
  }
  .bars :global(select) {
    max-width: 240px;
  }
</style>
