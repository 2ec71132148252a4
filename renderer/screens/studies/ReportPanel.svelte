<script lang="ts">
  import Info from '@lucide/svelte/icons/info';
  import type { Panel } from '../../../src/presentation/study-panels';
  import SmallChart from '../../chart/SmallChart.svelte';
  import CellTable from '../../controls/CellTable.svelte';
  import Hint from '../../controls/Hint.svelte';

  let { panel }: { panel: Panel } = $props();
  const { title, help, wide, chart, table, note } = $derived(panel);
</script>

<section class={['card stack', { wide }]} aria-label={title}>
  <h3><Hint text={help}><span class="row">{title} <Info size={13} class="muted" /></span></Hint></h3>
  {#if chart}<SmallChart {chart} />{/if}
  {#if table}<CellTable label={title} {table} />{/if}
  {#if note}<p class="muted small">{note}</p>{/if}
</section>

<style>
  section {
    gap: 8px;
    min-width: 0;
    padding: 12px 16px;
  }
  .wide {
    grid-column: 1 / -1;
  }
  h3 span {
    gap: 5px;
  }
</style>
