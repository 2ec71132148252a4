<script lang="ts">
  import FileUp from '@lucide/svelte/icons/file-up';
  import DropTarget from '../../controls/DropTarget.svelte';
  import Empty from '../../controls/Empty.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Screen from '../../controls/Screen.svelte';
  import UnreadableList from '../../controls/UnreadableList.svelte';
  import { desktop } from '../../state/calls';
  import { library } from '../../state/library.svelte';
  import DatasetTable from './DatasetTable.svelte';
  import ImportForm from './ImportForm.svelte';
  import ImportJobs from './ImportJobs.svelte';

  let files = $state.raw<string[]>([]);

  async function pick(): Promise<void> {
    const kinds = [{ name: 'Market data', extensions: ['csv', 'txt', 'tsv', 'gz', 'parquet', 'json'] }];
    files = await desktop('pickFiles', { title: 'Import market data', kinds, multiple: true });
  }
</script>

<DropTarget label="Drop files to import them" ondrop={(paths) => (files = paths)} />

<Screen title="Data">
  {#snippet toolbar()}
    <button class="button push" onclick={pick}><FileUp size={14} /> Import files…</button>
  {/snippet}

  {#if files.length > 0}
    {#key files}<ImportForm {files} onclose={() => (files = [])} />{/key}
  {/if}
  <ImportJobs />
  <Loaded remote={library.datasetList} what="the datasets" retry={() => library.refresh()}>
    {#snippet children({ datasets, unreadable })}
      {#if datasets.length > 0}
        <DatasetTable {datasets} />
      {:else}
        <Empty title="No datasets yet" detail="Drop a file of bars on this window, or choose Import files." />
      {/if}
      <UnreadableList items={unreadable} />
    {/snippet}
  </Loaded>
</Screen>
