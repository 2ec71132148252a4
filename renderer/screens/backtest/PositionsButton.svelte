<!-- @component Opens a file of the user's own positions on a dataset. -->
<script lang="ts">
  import FileUp from '@lucide/svelte/icons/file-up';
  import type { Dataset } from '../../../src/contract/datasets';
  import type { ValueFlags } from '../../../src/contract/importing';
  import Flyout from '../../controls/Flyout.svelte';
  import NameSelect from '../../controls/NameSelect.svelte';
  import ValueFileFields from '../../controls/ValueFileFields.svelte';
  import { library } from '../../state/library.svelte';
  import { openBacktest } from '../../state/backtest.svelte';
  import { pickPositions } from './pick-positions';

  const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')];

  let props: { dataset?: Dataset } = $props();
  let dataset = $derived((props.dataset ?? library.datasets.at(0))?.name);
  const isBasket = $derived(library.datasets.some(({ name, members }) => name === dataset && members));
  let zone = $state('');
  let flags: ValueFlags = $state({});
  let open = $state(false);

  async function choose(): Promise<void> {
    const file = await pickPositions();
    if (!file || !dataset) return;
    open = false;
    openBacktest({ kind: 'positions', file, dataset, zone: zone || undefined, ...flags });
  }
</script>

<Flyout label="Your own positions" bind:open>
  {#snippet trigger()}<FileUp size={14} /> Open positions{/snippet}
  <div class="stack small">
    <p class="muted">
      A file with the columns <code>time</code> and <code>position</code>. A time names the bar at whose close the
      position is chosen, from −1 (short) to 1 (long); it holds until the next row. A date alone acts at that day's last
      close.
      {#if isBasket}For a basket, add a <code>symbol</code> column. A <code>weight</code> column is traded as it is, as a
        fraction of capital.{/if}
    </p>
    {#if dataset}
      <label>
        Bars to trade
        <NameSelect bind:value={dataset} items={library.datasets} />
      </label>
      <label>
        Zone of times that name none
        <select bind:value={zone}>
          <option value="">As in the dataset's files</option>
          {#each open ? ZONES : [] as name (name)}<option value={name}>{name.replaceAll('_', ' ')}</option>{/each}
        </select>
      </label>
      <ValueFileFields bind:flags />
      <button class="button primary" onclick={choose}>Choose the file</button>
    {:else}
      <p>First import the bars that they trade, on the Data screen.</p>
    {/if}
  </div>
</Flyout>

<style>
  .stack {
    width: 290px;
  }
  label {
    display: grid;
    gap: 4px;
  }
</style>
