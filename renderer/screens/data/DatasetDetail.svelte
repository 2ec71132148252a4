<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import type { Output } from '../../../src/contract/operations';
  import BasketDetail from './BasketDetail.svelte';
  import DatasetActions from './DatasetActions.svelte';
  import InstrumentDetail from './InstrumentDetail.svelte';

  type Props = ComponentProps<typeof DatasetActions> & { dataset: Output<'listDatasets'>['datasets'][number] };
  let { dataset, ...actions }: Props = $props();
</script>

<section class="stack detail" aria-label="Dataset">
  <DatasetActions {dataset} {...actions} />
  {#if dataset.members}<BasketDetail basket={dataset} members={dataset.members} />
  {:else}<InstrumentDetail {dataset} />{/if}
</section>

<style>
  .detail {
    flex: 1;
    padding: 12px 16px 16px;
  }
  /* In a narrow window the actions go under the name, and do not squeeze it. */
  .detail > :global(header) {
    flex-wrap: wrap;
  }
</style>
