<!-- @component The three plots of Koker's post. -->
<script lang="ts">
  import type { Published } from '../../../src/contract/published';
  import Lines from '../../chart/Lines.svelte';

  let { plots }: { plots: Published['plots'] } = $props();
</script>

<div class="card wide"><Lines title="Sharpe ratio" unit="epochs" lines={[{ label: 'Sharpe', ...plots.sharpe }]} /></div>
{#each ['train', 'test'] as const as range (range)}
  {const { agent, buyAndHold } = $derived(plots[range])}
  <div class="card">
    <Lines
      title="Cumulative returns, {range}"
      unit="price changes"
      lines={[
        { label: 'Agent', ...agent },
        { label: 'Buy and hold', ...buyAndHold },
      ]}
    />
  </div>
{/each}

<style>
  div {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    padding: 10px 12px;
  }
  .wide {
    grid-column: 1 / -1;
  }
</style>
