<!-- @component A basket's table of members, and beside it the whole basket or the member that was chosen. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Output } from '../../../src/contract/operations';
  import { memberColumns } from '../../../src/presentation/member-columns';
  import Loaded from '../../controls/Loaded.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import BasketForm from './BasketForm.svelte';
  import InstrumentDetail from './InstrumentDetail.svelte';
  import MemberTable from './MemberTable.svelte';
  import Report from './Report.svelte';
  import Sketch from './Sketch.svelte';

  type Listed = Output<'listDatasets'>['datasets'][number];
  let { basket, members }: { basket: Listed; members: NonNullable<Listed['members']> } = $props();

  let chosen = $state<string>();
  const symbol = $derived(members.find(({ name }) => name === chosen)?.name);

  /** A list leaves out the members' reports. */
  const shown = new Remote<Output<'showDataset'>>();
  const show = (): void => void shown.load(() => query('showDataset', { dataset: basket.name, symbol }));
  const version = $derived(symbol && `${symbol} ${basket.createdAt}`);
  $effect(() => {
    if (version) untrack(show);
  });

  const removal = new Remote<void>();
  async function remove(member: string): Promise<void> {
    await query('editDataset', { dataset: basket.name, remove: [member] });
    await library.refresh();
  }
</script>

<div class="halves">
  <div class="members">
    <MemberTable
      {members}
      columns={memberColumns(members)}
      selected={symbol}
      flagOf={({ notes }) => notes.length > 0 && 'Warning'}
      onselect={(name) => (chosen = name === chosen ? undefined : name)}
    />
  </div>
  {#if symbol}
    <section class="stack side" aria-label="Member">
      <div class="row">
        <button class="link" onclick={() => (chosen = undefined)}>All members</button>
        <span class="muted">/</span>
        <h3 class="truncate">{symbol}</h3>
        <button
          class="button push"
          title="Undo brings it back"
          disabled={removal.pending}
          onclick={() => removal.load(() => remove(symbol))}
        >
          Remove from basket
        </button>
      </div>
      {#if removal.error}<Notice tone="error">{removal.error}</Notice>{/if}
      <Loaded remote={shown} what="the member" retry={show}>
        {#snippet children({ member })}
          {#if member?.name === symbol}
            {#key member.name}
              <InstrumentDetail dataset={member} basket={basket.name} />
            {/key}
          {/if}
        {/snippet}
      </Loaded>
    </section>
  {:else}
    <section class="stack side" aria-label="All members">
      <Sketch dataset={basket} />
      <h3>Quality report</h3>
      <Report notes={basket.notes} warnings={basket.warnings} />
      <p class="muted small">
        Choose a member for its own chart, terms and report.
        {#if basket.columns.length > 0}Extra columns, for use as features: {basket.columns.join(', ')}.{/if}
      </p>
      <BasketForm {basket} />
    </section>
  {/if}
</div>

<style>
  .halves {
    display: grid;
    flex: 1 1 0;
    grid-template: minmax(0, 1fr) / minmax(0, 3fr) minmax(340px, 2fr);
    gap: 20px;
    min-height: 260px;
  }
  .members,
  .side {
    overflow: auto;
  }
  .side {
    padding-right: 4px;
  }
</style>
