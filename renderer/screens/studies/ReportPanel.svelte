<script lang="ts">
  import Info from '@lucide/svelte/icons/info';
  import type { Snippet } from 'svelte';
  import type { Panel } from '../../../src/presentation/panels';
  import SmallChart from '../../chart/SmallChart.svelte';
  import CellTable from '../../controls/CellTable.svelte';
  import Hint from '../../controls/Hint.svelte';

  /** `actions` end each row of its table. */
  let { panel, actions }: { panel: Panel; actions?: Snippet<[number]> } = $props();
  const { title, help, lead, wide, chart, table, terms, note } = $derived(panel);
</script>

<section class={['card stack', { wide }]} aria-label={title}>
  <h3><Hint text={help}><span class="row">{title} <Info size={13} class="muted" /></span></Hint></h3>
  {#if lead}<p class="lead">{lead}</p>{/if}
  {#if chart}<SmallChart {chart} />{/if}
  {#if table}<CellTable label={title} {table} {actions} />{/if}
  {#if terms}
    <dl class="small">
      {#each terms as { name, text, tone } (name)}
        <dt class="muted">{name}</dt>
        <dd class={tone}>{text}</dd>
      {/each}
    </dl>
  {/if}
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
  .lead {
    font-weight: 500;
  }
  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    align-items: baseline;
    gap: 2px 16px;
    margin: 0;
  }
  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
  h3 span {
    gap: 5px;
  }
</style>
