<!-- @component Changes to all the members of a basket at once. -->
<script lang="ts">
  import { proposalCount } from '../../../src/contract/baskets';
  import type { Dataset } from '../../../src/contract/datasets';
  import type { InstrumentPreset } from '../../../src/contract/instrument';
  import type { Request } from '../../../src/contract/operations';
  import { COST_NAMES, type CostName } from '../../../src/contract/results';
  import { COMMON_SETTINGS } from '../../../src/contract/settings';
  import { describeAftermath } from '../../../src/presentation/datasets';
  import { counted } from '../../../src/presentation/format';
  import { INSTRUMENT_LABELS } from '../../../src/presentation/labels';
  import Entry from '../../controls/Entry.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { unlessEmpty } from '../../state/entries';
  import { readCost } from '../../state/instrument-edits.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { pickInstruments } from './InstrumentsFile.svelte';
  import Rezone from './Rezone.svelte';

  let { basket }: { basket: Dataset } = $props();
  const proposals = $derived(proposalCount(basket));
  const entry = $state({ cost: 'rate' as CostName, value: '' });

  const editing = new Remote<string>();
  function edit(change: Omit<Request<'editDataset'>, 'dataset'>): void {
    void editing.load(async () => {
      const edited = await query('editDataset', { dataset: basket.name, ...change });
      await library.refresh();
      return describeAftermath('edit', edited);
    });
  }

  async function loadTable(): Promise<void> {
    const instruments = await pickInstruments();
    if (instruments) edit({ instruments });
  }

  function takePreset({ currentTarget: menu }: { currentTarget: HTMLSelectElement }): void {
    edit({ instrument: menu.value as InstrumentPreset });
    menu.value = '';
  }

  function setCost(event: SubmitEvent): void {
    event.preventDefault();
    edit({ cost: [`${entry.cost}=${entry.value.trim()}`] });
  }
</script>

<fieldset class="stack" aria-label="Change all members" disabled={editing.pending}>
  <h3>Change all members</h3>
  {#if proposals > 0}
    <Notice tone="warning">
      {counted(proposals, 'jump')} to settle. Until then, each counts as a gain or a loss.
      {#snippet action()}
        <button class="link" onclick={() => edit({ confirm: ['all'] })}>Confirm all</button>
      {/snippet}
    </Notice>
  {/if}
  <div class="row">
    <button class="button" onclick={loadTable}>Load a table of instruments…</button>
    <select aria-label="Preset" onchange={takePreset}>
      <option value="" hidden>Apply a preset…</option>
      {#each Object.entries(INSTRUMENT_LABELS) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
  </div>
  <form onsubmit={setCost}>
    <select aria-label="Cost" bind:value={entry.cost}>
      {#each COST_NAMES as cost (cost)}<option value={cost}>{COMMON_SETTINGS[`costs.${cost}`].label}</option>{/each}
    </select>
    <Entry
      aria-label="Value"
      placeholder={'fraction' in COMMON_SETTINGS[`costs.${entry.cost}`] ? '0.1% or 10bp' : '0.01'}
      read={unlessEmpty((text) => readCost(entry.cost, text))}
      bind:text={entry.value}
    />
    <button class="button" disabled={!entry.value.trim()}>Set for all</button>
  </form>
  {#if basket.members?.some(({ instrument }) => instrument.assumed)}
    <p>
      <button class="link" onclick={() => edit({ confirmCosts: true })}>Confirm the assumed costs as my own</button>
    </p>
  {/if}
  <label class="row">
    <input
      type="checkbox"
      checked={basket.simulated}
      onchange={() => edit({ simulated: basket.simulated ? 'no' : 'yes' })}
    />
    Simulated prices
  </label>
  <Rezone dataset={basket} />
  {#if editing.error}<Notice tone="error">{editing.error}</Notice>
  {:else if editing.value}<p class="muted small" role="status">{editing.value}</p>{/if}
</fieldset>

<style>
  form {
    display: grid;
    grid-template-columns: 1fr 1fr auto;
    gap: 4px 8px;
  }
  form :global(.refusal) {
    order: 1;
    grid-column: 1 / -1;
  }
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
</style>
