<script lang="ts">
  import { type MetricName, METRICS, type Metrics } from '../../../src/contract/metrics';
  import { RANGE_NAMES, type RangeResults } from '../../../src/contract/results';
  import Badge from '../../controls/Badge.svelte';
  import Figure from '../../controls/Figure.svelte';
  import Hint from '../../controls/Hint.svelte';
  import { RANGE_LABELS, RANGE_ROLES } from '../../format';

  const NAMES = Object.keys(METRICS) as MetricName[];

  let { results }: { results: RangeResults } = $props();
</script>

{#snippet cells(metrics: Metrics, plain: boolean)}
  {#each NAMES as name (name)}<td class="figure"><Figure {name} {metrics} {plain} /></td>{/each}
{/snippet}

<table class="small" aria-label="Metrics">
  <thead>
    <tr>
      <th>Range</th>
      {#each NAMES as name (name)}
        {const { label, unit, definition } = $derived(METRICS[name])}
        {const currency = $derived(unit === 'money' && results.accounting.currency)}
        <th class="figure"><Hint text={definition}>{label}{currency ? `, ${currency}` : ''}</Hint></th>
      {/each}
    </tr>
  </thead>
  {#each RANGE_NAMES.toReversed() as range (range)}
    {const [agent, benchmark] = $derived([results.metrics[range], results.buyAndHold[range]])}
    {#if agent && benchmark}
      <tbody>
        <tr class={['agent', range === 'test' && 'result']}>
          <th scope="row">
            <strong>{RANGE_LABELS[range]}</strong>
            <span class="muted">{RANGE_ROLES[range]}</span>
            {#if agent.ruinedAt}<Badge tone="loss">Ruined</Badge>{/if}
          </th>
          {@render cells(agent, range !== 'test')}
        </tr>
        <tr class="muted">
          <th scope="row" class="benchmark" aria-label="Buy and hold, {range}">
            Buy and hold
            {#if benchmark.ruinedAt}<Badge tone="loss">Ruined</Badge>{/if}
          </th>
          {@render cells(benchmark, true)}
        </tr>
      </tbody>
    {/if}
  {/each}
</table>

<style>
  table {
    border-collapse: separate;
    border-spacing: 0;
  }
  th,
  td {
    padding: 3px 9px;
    white-space: nowrap;
  }
  thead th {
    position: sticky;
    top: 0;
    padding-block: 5px;
    background: var(--surface);
  }
  tr > :first-child {
    position: sticky;
    left: 0;
    padding-left: 16px;
    border-right: 1px solid var(--line);
    background: var(--surface);
  }
  thead tr > :first-child {
    z-index: 1;
  }
  tr > .benchmark {
    padding-left: 28px;
  }
  .agent > * {
    border-bottom: 0;
  }
  .result td {
    font-weight: 600;
  }
  .result th {
    box-shadow: inset 2px 0 var(--accent);
  }
  th span {
    margin-left: 4px;
  }
</style>
