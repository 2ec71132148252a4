<!-- @component The funding rates that a perpetual future's positions pay. -->
<script lang="ts">
  import type { Dataset } from '../../../src/contract/datasets';
  import type { ValueFlags } from '../../../src/contract/importing';
  import type { Input } from '../../../src/contract/operations';
  import { describeFunding } from '../../../src/presentation/datasets';
  import Notice from '../../controls/Notice.svelte';
  import ValueFileFields from '../../controls/ValueFileFields.svelte';
  import { desktop, query } from '../../state/calls';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { subjectOf } from './subject';

  let { dataset, basket }: { dataset: Dataset; /** The name of the basket that it is a member of. */ basket?: string } =
    $props();

  const funding = $derived(dataset.instrument.funding);
  const columns = $derived(dataset.columns.filter((name) => /fund|rate/i.test(name)));
  let flags: ValueFlags = $state({});
  const saving = new Remote<void>();

  function save(change: Partial<Pick<Input<'editDataset'>, 'funding' | 'fundingColumn' | 'dropFunding'>>): void {
    void saving.load(async () => {
      await query('editDataset', { ...flags, ...subjectOf(dataset, basket), ...change });
      await library.refresh();
    });
  }

  async function choose(): Promise<void> {
    const kinds = [{ name: 'Funding rates', extensions: ['csv', 'txt', 'json', 'gz', 'zip', 'parquet', 'xlsx'] }];
    const [file] = await desktop('pickFiles', { title: 'Open funding rates', kinds });
    if (file) save({ funding: file });
  }
</script>

<section class="stack" aria-label="Funding">
  <div class="row">
    <h3>Funding</h3>
    <button class="button push" disabled={saving.pending} onclick={choose}>{funding ? 'Replace' : 'Add'} rates…</button>
    {#if funding}
      <button class="button" disabled={saving.pending} onclick={() => save({ dropFunding: true })}>Remove</button>
    {/if}
  </div>
  {#if saving.error}<Notice tone="error">{saving.error}</Notice>{/if}
  {#if saving.error || Object.values(flags).some(Boolean)}<div class="small"><ValueFileFields bind:flags /></div>{/if}
  {#if funding}
    <p class="small">{describeFunding(funding)}.</p>
  {:else}
    <p class="muted small">
      For a perpetual future: a file with a time and a rate in each row.
      {#each columns as column (column)}
        <button class="link" onclick={() => save({ fundingColumn: column })}>Use the column {column}</button>
      {/each}
    </p>
  {/if}
</section>
