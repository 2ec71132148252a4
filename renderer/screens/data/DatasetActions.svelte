<!-- @component A dataset's name, and what can be done with it as a whole. -->
<script lang="ts">
  import type { Dataset } from '../../../src/contract/datasets';
  import Confirm from '../../controls/Confirm.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { describeDataset } from '../../format';
  import { desktop, query } from '../../state/calls';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';

  let { dataset, onappend, onrename }: { dataset: Dataset; onappend: () => void; onrename: (name: string) => void } =
    $props();

  /** What the last action did, in words. */
  const outcome = new Remote<unknown>();
  let newName = $state<string | null>(null);
  /** Set while the user is asked about deleting. */
  let usedBy = $state.raw<string[] | null>(null);

  async function rename(name: string): Promise<void> {
    if (name !== dataset.name) await query('renameDataset', { dataset: dataset.name, name });
    newName = null;
    onrename(name);
    await library.refresh();
  }

  async function exportBars(): Promise<string | null> {
    const { name } = dataset;
    const kinds = [
      { name: 'CSV', extensions: ['csv'] },
      { name: 'Parquet', extensions: ['parquet'] },
    ];
    const file = await desktop('pickDestination', { title: 'Export the dataset', kinds, fileName: `${name}.csv` });
    if (!file) return null;
    // The dialog has already asked before replacing a file.
    await jobs.outputOf(await jobs.start('exportDataset', { dataset: name, file, force: true }));
    return `Exported to ${file}.`;
  }

  async function askToDelete(): Promise<void> {
    usedBy = (await query('showDataset', { dataset: dataset.name })).models;
  }

  function answerDeletion(confirmed: boolean): void {
    const request = { dataset: dataset.name, force: Boolean(usedBy?.length) };
    usedBy = null;
    if (confirmed) void outcome.load(() => query('deleteDataset', request).then(() => library.refresh()));
  }
</script>

<header class="row">
  {#if newName === null}
    <h2 class="truncate">{dataset.name}</h2>
    <span class="muted truncate" role="status">{(!outcome.error && outcome.value) || describeDataset(dataset)}</span>
  {:else}
    <form
      class="row"
      onsubmit={(event) => {
        event.preventDefault();
        void outcome.load(() => rename(newName ?? ''));
      }}
    >
      <input aria-label="New name" size="36" bind:value={newName} {@attach (input) => input.select()} />
      <button class="button primary">Save name</button>
      <button class="button" type="button" onclick={() => (newName = null)}>Cancel</button>
    </form>
  {/if}
  <button class="button push" onclick={onappend}>Append files…</button>
  <button class="button" onclick={() => (newName = dataset.name)}>Rename</button>
  <button class="button" onclick={() => outcome.load(exportBars)}>Export…</button>
  <button class="button" onclick={() => outcome.load(askToDelete)}>Delete…</button>
</header>
{#if outcome.error}<Notice tone="error">{outcome.error}</Notice>{/if}

{#if usedBy}
  <Confirm
    title="Delete {dataset.name}?"
    detail={usedBy.length > 0
      ? `These models were trained on it: ${usedBy.join(', ')}. They stay, but their backtests on it will not open.`
      : 'No model was trained on it. The files that it was imported from are not touched.'}
    action="Delete"
    onanswer={answerDeletion}
  />
{/if}
