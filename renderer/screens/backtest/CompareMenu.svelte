<script lang="ts">
  import Layers from '@lucide/svelte/icons/layers';
  import { MOST_COMPARED } from '../../../src/contract/backtest-request';
  import Flyout from '../../controls/Flyout.svelte';
  import { library } from '../../state/library.svelte';
  import { shown } from '../../state/backtest.svelte';

  let { except }: { except?: string } = $props();
  const others = $derived(library.models.filter(({ name }) => name !== except));
</script>

<Flyout label="Compare">
  {#snippet trigger()}<Layers size={14} /> Compare{shown.compared.length ? ` (${shown.compared.length})` : ''}{/snippet}
  <div class="stack">
    <p class="muted small">
      {others.length > 0
        ? `Lay up to ${MOST_COMPARED} models over this one. They trade the same bars with the same costs and sizing.`
        : 'Train another model, and you can lay it over this one.'}
    </p>
    {#each others as other (other.name)}
      {const { name } = $derived(other)}
      {const isFull = $derived(shown.compared.length >= MOST_COMPARED && !shown.compared.includes(name))}
      <label class="row">
        <input
          type="checkbox"
          value={name}
          aria-label={name}
          disabled={isFull}
          title={isFull ? `${MOST_COMPARED} are ticked already` : undefined}
          bind:group={shown.compared}
        />
        <span class="truncate">{name}</span>
        <span class="push muted small truncate">{library.datasetNameOf(other)}</span>
      </label>
    {/each}
  </div>
</Flyout>

<style>
  .stack {
    gap: 8px;
    width: 280px;
  }
</style>
