<!-- @component How the chart is drawn: its scale, its benchmark and its clock. -->
<script lang="ts">
  import Settings2 from '@lucide/svelte/icons/settings-2';
  import type { Inspection } from '../../../src/contract/inspection';
  import { benchmarkOf } from '../../../src/presentation/results';
  import Flyout from '../../controls/Flyout.svelte';
  import ZoneSelect from '../../controls/ZoneSelect.svelte';
  import { chartLook } from '../../state/chart-look.svelte';
  import { changePreferences, preferences } from '../../state/preferences.svelte';

  let { inspection }: { inspection: Inspection } = $props();
</script>

<Flyout label="Display" look="button quiet" align="start">
  {#snippet trigger()}<Settings2 size={14} /> <span class="wide" title="Display">Display</span>{/snippet}
  <div class="stack small">
    <label class="row">
      <input type="checkbox" bind:checked={chartLook.isLog} />
      Log scale for {inspection.portfolio ? 'equity' : 'prices'}
    </label>
    <label class="field">
      {benchmarkOf(inspection.accounting).label}
      <select bind:value={chartLook.benchmark}>
        <option value="full">At its full size</option>
        <option value="matched">Matched in risk</option>
        <option value="hidden">Hidden</option>
      </select>
    </label>
    {#if chartLook.benchmark === 'matched'}
      <p class="muted">
        Its profit is scaled to the strategy's daily volatility in each range. That takes hindsight, so the tables keep
        its full size.
      </p>
    {/if}
    {#if inspection.fixedZone === null}
      <label class="field">
        Time zone
        <ZoneSelect bind:value={() => preferences.zone, (zone) => changePreferences({ zone })} />
      </label>
    {:else}
      <p class="muted">Bars of a day or more keep their trading dates in every time zone.</p>
    {/if}
  </div>
</Flyout>

<style>
  .stack {
    gap: 10px;
    width: 240px;
  }
  .field {
    display: grid;
    gap: 4px;
  }
</style>
