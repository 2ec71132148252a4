<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { METRICS } from '../../../src/contract/metrics';
  import type { Model } from '../../../src/contract/models';
  import Badge from '../../controls/Badge.svelte';
  import Figure from '../../controls/Figure.svelte';
  import Hint from '../../controls/Hint.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import Terms from '../../controls/Terms.svelte';
  import { formatMinute } from '../../format';
  import { go } from '../../state/place.svelte';

  const COLUMNS = ['netProfit', 'totalReturn', 'sharpe', 'maxDrawdown', 'trades'] as const;

  interface Props {
    models: Model[];
    onexport: (name: string) => void;
    ondelete: (name: string) => void;
  }
  let { models, onexport, ondelete }: Props = $props();
</script>

<table aria-label="Models">
  <thead>
    <tr>
      <th rowspan="2">Model</th>
      <th class="group" colspan={COLUMNS.length + 1}>Test range, out of sample</th>
      <th rowspan="2" aria-label="Actions"></th>
    </tr>
    <tr>
      {#each COLUMNS as name (name)}
        <th class="figure"><Hint text={METRICS[name].definition}>{METRICS[name].label}</Hint></th>
      {/each}
      <th class="figure"><Hint text="The return of buying and holding, on the same terms.">Buy and hold</Hint></th>
    </tr>
  </thead>
  <tbody>
    {#each models as { name, dataset, preset, createdAt, stopped, accounting, metrics, buyAndHold } (name)}
      <tr>
        <th scope="row">
          <p class="row">
            <button class="link" title="Open its backtest" onclick={() => go('Backtest', { model: name })}>
              {name}
            </button>
            <SimulatedBadge of={dataset} />
            {#if stopped}<Badge>Stopped early</Badge>{/if}
            {#if metrics.test?.ruinedAt}<Badge tone="loss">Ruined</Badge>{/if}
          </p>
          <p class="muted small">Preset {preset} on {dataset.name}, {formatMinute(createdAt)} UTC</p>
          <Terms {accounting} />
        </th>
        {#if metrics.test && buyAndHold.test}
          {#each COLUMNS as column (column)}
            <td class="figure">
              <Figure name={column} metrics={metrics.test} />
              {#if METRICS[column].unit === 'money'}<span class="muted small">{accounting.currency}</span>{/if}
            </td>
          {/each}
          <td class="figure muted"><Figure name="totalReturn" metrics={buyAndHold.test} plain /></td>
        {:else}
          <td class="figure muted" colspan={COLUMNS.length + 1}>No test range, so no result</td>
        {/if}
        <td class="figure">
          <button class="button quiet" aria-label="Export {name}" title="Export…" onclick={() => onexport(name)}>
            <Download size={15} />
          </button>
          <button class="button quiet" aria-label="Delete {name}" title="Delete…" onclick={() => ondelete(name)}>
            <Trash2 size={15} />
          </button>
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  thead th {
    vertical-align: bottom;
  }
  .group {
    padding-bottom: 3px;
    text-align: center;
  }
  [scope='row'],
  thead tr:first-child th:first-child {
    padding-left: 16px;
  }
  [scope='row'] {
    padding-block: 10px;
    overflow-wrap: anywhere;
  }
  [scope='row'] p {
    margin-bottom: 2px;
  }
</style>
