<!-- @component A dataset's prices at a glance. A basket's are its index. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Dataset } from '../../../src/contract/datasets';
  import type { Output } from '../../../src/contract/operations';
  import { dateShiftOf } from '../../../src/contract/trading-dates';
  import { sketchChart } from '../../../src/presentation/charts/dataset';
  import SmallChart from '../../chart/SmallChart.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import { query } from '../../state/calls';
  import { Remote } from '../../state/remote.svelte';
  import { subjectOf } from './subject';

  let { dataset, basket }: { dataset: Dataset; basket?: string } = $props();

  const sketch = new Remote<Output<'sketchDataset'>>();
  const draw = (): void => void sketch.load(() => query('sketchDataset', subjectOf(dataset, basket)));

  /** The list is fetched often; the chart is fetched again only when its bars would differ. */
  const shape = $derived(
    JSON.stringify((dataset.members ?? [dataset]).map(({ hash, adjustments }) => [hash, adjustments])),
  );
  $effect(() => {
    if (shape) untrack(draw);
  });
</script>

<div class="chart">
  <Loaded remote={sketch} what="the chart" retry={draw}>
    {#snippet children({ adjusted, written })}
      <figure aria-label="Chart of {dataset.name}">
        <SmallChart chart={sketchChart(adjusted, dateShiftOf(dataset), written)} fills />
      </figure>
    {/snippet}
  </Loaded>
</div>
{#if dataset.members}
  <p class="key muted small">An index of the members, in equal weights and before costs.</p>
{:else if sketch.value?.written}
  <p class="key muted small">Candles are adjusted, as training sees them. The dashed line is the close as written.</p>
{/if}

<style>
  .chart {
    display: flex;
    flex: 1;
    min-height: 180px;
  }
  figure {
    display: flex;
    flex: 1;
    min-width: 0;
  }
  .key {
    margin-top: -10px;
  }
</style>
