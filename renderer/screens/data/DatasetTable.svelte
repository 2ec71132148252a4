<script lang="ts">
  import { proposalCount } from '../../../src/contract/baskets';
  import type { Dataset } from '../../../src/contract/datasets';
  import { isSeries } from '../../../src/contract/joins';
  import type { Worded } from '../../../src/contract/messages';
  import { formatInterval } from '../../../src/contract/time';
  import { dateShiftOf } from '../../../src/contract/trading-dates';
  import { counted, grouped } from '../../../src/presentation/format';
  import { formatBar, formatMinute } from '../../../src/presentation/times';
  import Badge from '../../controls/Badge.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { go } from '../../state/place.svelte';

  let {
    datasets,
    selected,
    onselect,
  }: { datasets: Worded<Dataset>[]; selected: string; onselect: (name: string) => void } = $props();
</script>

<table aria-label="Datasets">
  <thead>
    <tr>
      <th>Name</th>
      <th class="figure">Bars</th>
      <th class="figure">Interval</th>
      <th class="figure">First</th>
      <th class="figure">Last</th>
      <th>Source</th>
      <th aria-label="Actions"></th>
    </tr>
  </thead>
  <tbody>
    {#each datasets as dataset (dataset.name)}
      {const proposed = $derived(proposalCount(dataset))}
      <tr aria-current={dataset.name === selected} onclick={() => onselect(dataset.name)}>
        <th scope="row">
          <span class="row">
            <button class="truncate"><strong>{dataset.name}</strong></button>
            <SimulatedBadge of={dataset} />
            {#if dataset.members}<Badge>Basket of {grouped(dataset.members.length)}</Badge>{/if}
            {#if isSeries(dataset)}<Badge>Series</Badge>{/if}
            {#if proposed > 0}<Badge tone="warning">{counted(proposed, 'jump')} to confirm</Badge>{/if}
            {#if dataset.leaks?.length}<Badge tone="warning">A column sees ahead</Badge>{/if}
          </span>
        </th>
        <td class="figure">{grouped(dataset.bars)}</td>
        <td class="figure">{formatInterval(dataset.interval)}</td>
        <td class="figure">{formatBar(dataset.first.time, dateShiftOf(dataset), formatMinute)}</td>
        <td class="figure">{formatBar(dataset.last.time, dateShiftOf(dataset), formatMinute)}</td>
        <td class="muted small truncate source" title={dataset.source}>{dataset.source}</td>
        <td class="figure">
          <button
            class="button"
            aria-label="Train on {dataset.name}"
            onclick={() => go('Train', { dataset: dataset.name })}
          >
            Train
          </button>
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  tbody :is(th, td) {
    padding-block: 4px;
  }
  th:first-child {
    max-width: 420px;
    padding-left: 16px;
  }
  tr[aria-current='true'] {
    background: var(--hover);
    box-shadow: inset 2px 0 var(--accent);
  }
  .source {
    width: 30%;
    max-width: 0;
  }
</style>
