<script lang="ts">
  import { type ComponentProps, untrack } from 'svelte';
  import type { Output } from '../../../src/contract/operations';
  import SmallChart from '../../chart/SmallChart.svelte';
  import { dateShiftOf } from '../../../src/contract/trading-dates';
  import { sketchChart } from '../../../src/presentation/charts/dataset';
  import Loaded from '../../controls/Loaded.svelte';
  import { query } from '../../state/calls';
  import { Remote } from '../../state/remote.svelte';
  import Adjustments from './Adjustments.svelte';
  import DatasetActions from './DatasetActions.svelte';
  import Funding from './Funding.svelte';
  import InstrumentForm from './InstrumentForm.svelte';
  import Report from './Report.svelte';

  type Props = ComponentProps<typeof DatasetActions> & { dataset: Output<'listDatasets'>['datasets'][number] };
  let { dataset, ...actions }: Props = $props();

  const sketch = new Remote<Output<'sketchDataset'>>();
  const draw = (): void => void sketch.load(() => query('sketchDataset', { dataset: dataset.name }));

  /** The list is fetched often; the chart is fetched again only when its bars would differ. */
  const shape = $derived(JSON.stringify([dataset.hash, dataset.adjustments]));
  $effect(() => {
    if (shape) untrack(draw);
  });
</script>

<section class="stack detail" aria-label="Dataset">
  <DatasetActions {dataset} {...actions} />
  <div class="chart">
    <Loaded remote={sketch} what="the chart" retry={draw}>
      {#snippet children({ adjusted, written })}
        <figure aria-label="Chart of {dataset.name}">
          <SmallChart chart={sketchChart(adjusted, dateShiftOf(dataset), written)} fills />
        </figure>
      {/snippet}
    </Loaded>
  </div>
  {#if sketch.value?.written}
    <p class="key muted small">Candles are adjusted, as training sees them. The dashed line is the close as written.</p>
  {/if}
  <div class="panels">
    <InstrumentForm {dataset} />
    <div class="stack">
      <Adjustments {dataset} />
      <Funding {dataset} />
    </div>
    <section class="stack">
      <h3>Quality report</h3>
      <Report notes={dataset.notes} warnings={dataset.warnings} />
      {#if dataset.columns.length > 0}
        <p class="small"><span class="muted">Extra columns, for use as features:</span> {dataset.columns.join(', ')}</p>
      {/if}
    </section>
  </div>
</section>

<style>
  .detail {
    flex: 1;
    padding: 12px 16px 16px;
  }
  .chart {
    display: flex;
    flex: 1;
    min-height: 180px;
  }
  figure {
    display: flex;
    flex: 1;
  }
  .key {
    margin-top: -10px;
  }
  .panels {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(330px, 1fr));
    gap: 20px 28px;
  }
  .panels :global(h3) {
    line-height: 28px;
  }
</style>
