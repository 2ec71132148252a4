<script lang="ts">
  import type { Dataset } from '../../../src/contract/datasets';
  import { formatInterval } from '../../../src/contract/time';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { formatCount, formatMinute } from '../../format';
  import { go } from '../../state/place.svelte';

  let { datasets }: { datasets: Dataset[] } = $props();
</script>

<table aria-label="Datasets">
  <thead>
    <tr>
      <th>Name</th>
      <th class="figure">Bars</th>
      <th class="figure">Interval</th>
      <th class="figure">First (UTC)</th>
      <th class="figure">Last (UTC)</th>
      <th>Source</th>
      <th aria-label="Actions"></th>
    </tr>
  </thead>
  <tbody>
    {#each datasets as dataset (dataset.name)}
      <tr>
        <th scope="row"><span class="row"><strong>{dataset.name}</strong> <SimulatedBadge of={dataset} /></span></th>
        <td class="figure">{formatCount(dataset.bars)}</td>
        <td class="figure">{formatInterval(dataset.interval)}</td>
        <td class="figure">{formatMinute(dataset.first.time)}</td>
        <td class="figure">{formatMinute(dataset.last.time)}</td>
        <td class="muted small">
          {dataset.source}
          {#each dataset.notes as note, index (index)}<p>{note}</p>{/each}
        </td>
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
