<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import FileUp from '@lucide/svelte/icons/file-up';
  import FolderUp from '@lucide/svelte/icons/folder-up';
  import Layers from '@lucide/svelte/icons/layers';
  import { onMount } from 'svelte';
  import { symbolsOf } from '../../../src/contract/datasets';
  import type { Input } from '../../../src/contract/operations';
  import { formatInterval } from '../../../src/contract/time';
  import Confirm from '../../controls/Confirm.svelte';
  import DropTarget from '../../controls/DropTarget.svelte';
  import Empty from '../../controls/Empty.svelte';
  import ListSearch from '../../controls/ListSearch.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Notice from '../../controls/Notice.svelte';
  import Screen from '../../controls/Screen.svelte';
  import Split from '../../controls/Split.svelte';
  import UnreadableList from '../../controls/UnreadableList.svelte';
  import { desktop, query } from '../../state/calls';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { matching } from '../../state/listing';
  import { go, place } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { examination } from '../../state/scan.svelte';
  import DatasetDetail from './DatasetDetail.svelte';
  import DatasetTable from './DatasetTable.svelte';
  import DownloadForm from './DownloadForm.svelte';
  import DownloadJobs from './DownloadJobs.svelte';
  import ImportForm, { type ImportDraft } from './ImportForm.svelte';
  import ImportJobs from './ImportJobs.svelte';
  import NewBasket from './NewBasket.svelte';
  import ScanPage from './ScanPage.svelte';

  let draft = $state.raw<ImportDraft | null>(null);
  let downloading = $state.raw<Partial<Input<'download'>> | null>(null);
  let isMakingBasket = $state(false);

  const found = $derived(
    matching(library.datasets, place.lists.datasets, (dataset) => [
      ...[dataset.name, dataset.symbol, dataset.source, formatInterval(dataset.interval)],
      ...symbolsOf(dataset),
    ]),
  );
  const dataset = $derived(found.find(({ name }) => name === place.described) ?? found.at(0));
  const present = (name?: string) => name && go(place.screen, { described: name });

  async function pick(purpose: Partial<ImportDraft> = {}): Promise<void> {
    const extensions = ['csv', 'txt', 'tsv', 'gz', 'zip', 'json', 'jsonl', 'parquet', 'feather', 'xlsx', 'qsh'];
    const kinds = [{ name: 'Market data', extensions }];
    const files = await desktop('pickFiles', { title: 'Import market data', kinds, multiple: true });
    if (files.length > 0) draft = { ...purpose, files };
  }

  async function pickFolder(): Promise<void> {
    const files = await desktop('pickFolder', { title: 'Import a folder of market data' });
    if (files.length > 0) draft = { files };
  }

  const deletion = new Remote<void>();
  /** A dataset that will not open, while the user is asked about deleting it. */
  let doomed = $state<string | null>(null);

  function answerDeletion(confirmed: boolean): void {
    const dataset = doomed;
    doomed = null;
    if (confirmed && dataset)
      void deletion.load(() => query('deleteDataset', { dataset, force: true }).then(() => library.refresh()));
  }

  onMount(() =>
    jobs.onEnd(({ id }) => {
      const job = jobs.named('importDataset', 'download').find((job) => job.id === id);
      if (job?.answer?.ok) present(job.input.name);
    }),
  );
</script>

<DropTarget label="Drop files or a folder to import them" ondrop={(files) => (draft = { files })} />

<Screen title="Data">
  {#snippet toolbar()}
    {#if !draft && !examination.current}
      <ListSearch
        placeholder="Search names and symbols"
        noun={['dataset']}
        found={found.length}
        total={library.datasets.length}
        bind:search={place.lists.datasets.search}
      />
    {/if}
    <button class="button push" onclick={() => pick()}><FileUp size={14} /> Import files…</button>
    <button class="button" onclick={pickFolder}><FolderUp size={14} /> Import folder…</button>
    <button class="button" onclick={() => (downloading = {})}><Download size={14} /> Download…</button>
    <button
      class="button"
      title={library.datasets.length > 0 ? 'Make a basket of datasets that are here' : 'Import its members first'}
      disabled={library.datasets.length === 0}
      onclick={() => (isMakingBasket = true)}
    >
      <Layers size={14} /> New basket…
    </button>
  {/snippet}

  {#if deletion.error}<Notice tone="error">{deletion.error}</Notice>{/if}
  <ImportJobs onretry={(failed) => (draft = failed)} />
  <DownloadJobs onchange={(failed) => (downloading = failed)} />
  {#if draft}
    {#key draft}<ImportForm {draft} onclose={() => (draft = null)} />{/key}
  {:else if examination.current}
    <ScanPage examined={examination.current} onclose={() => present(examination.current?.request.dataset)} />
  {:else}
    <Loaded remote={library.datasetList} what="the datasets" retry={() => library.refresh()}>
      {#snippet children({ datasets, unreadable })}
        {#if datasets.length > 0}
          <Split id="data" direction="vertical" size={27} minSizes={[10, 30]}>
            {#snippet first()}
              <DatasetTable datasets={found} selected={dataset} />
              <UnreadableList items={unreadable} ondelete={(name) => (doomed = name)} />
            {/snippet}
            {#snippet second()}
              {#if dataset}
                <!-- A basket is made anew by each edit, and must keep its chosen member. -->
                {#key dataset.members ? dataset.name : `${dataset.name} ${dataset.createdAt}`}
                  <DatasetDetail
                    {dataset}
                    onappend={() => pick({ name: dataset.name, append: true })}
                    onselect={present}
                  />
                {/key}
              {/if}
            {/snippet}
          </Split>
        {:else}
          <Empty
            title="No datasets yet"
            detail="Drop files of bars or trades on this window, or choose Import files, Import folder or Download."
          />
          <UnreadableList items={unreadable} ondelete={(name) => (doomed = name)} />
        {/if}
      {/snippet}
    </Loaded>
  {/if}
</Screen>

{#if downloading}<DownloadForm earlier={downloading} onclose={() => (downloading = null)} />{/if}
{#if isMakingBasket}<NewBasket onmade={present} onclose={() => (isMakingBasket = false)} />{/if}
{#if doomed}
  <Confirm
    title="Delete {doomed}?"
    detail="Its costs, hours and versions go with it. Models that were trained on it stay."
    action="Delete"
    onanswer={answerDeletion}
  />
{/if}
