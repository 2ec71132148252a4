<!-- @component One instrument's chart, terms and quality report: a dataset's, or those of a member of `basket`. -->
<script lang="ts">
  import type { Output } from '../../../src/contract/operations';
  import Adjustments from './Adjustments.svelte';
  import Funding from './Funding.svelte';
  import InstrumentForm from './InstrumentForm.svelte';
  import Report from './Report.svelte';
  import Sketch from './Sketch.svelte';

  let { dataset, basket }: { dataset: Omit<Output<'listDatasets'>['datasets'][number], 'hashes'>; basket?: string } =
    $props();
</script>

<Sketch {dataset} {basket} />
<div class="panels">
  <InstrumentForm {dataset} {basket} />
  <div class="stack">
    <Adjustments {dataset} {basket} />
    <Funding {dataset} {basket} />
  </div>
  <section class="stack">
    <h3>Quality report</h3>
    <Report notes={dataset.notes} warnings={dataset.warnings} />
    {#if dataset.columns.length > 0}
      <p class="small"><span class="muted">Extra columns, for use as features:</span> {dataset.columns.join(', ')}</p>
    {/if}
  </section>
</div>

<style>
  .panels {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(330px, 100%), 1fr));
    gap: 20px 28px;
  }
  .panels :global(h3) {
    line-height: 28px;
  }
</style>
