<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { onMount } from 'svelte';
  import Confirm from '../../controls/Confirm.svelte';
  import Empty from '../../controls/Empty.svelte';
  import ListSearch from '../../controls/ListSearch.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Notice from '../../controls/Notice.svelte';
  import Screen from '../../controls/Screen.svelte';
  import Split from '../../controls/Split.svelte';
  import UnreadableList from '../../controls/UnreadableList.svelte';
  import { library } from '../../state/library.svelte';
  import { matching } from '../../state/listing';
  import { go, place } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';
  import NewStudy from './NewStudy.svelte';
  import { stateOf, studies } from '../../state/studies.svelte';
  import StudyList from './StudyList.svelte';
  import StudyView from './StudyView.svelte';

  onMount(() => studies.follow());

  const entry = $derived(studies.entries.find(({ name }) => name === place.study));
  const found = $derived(
    matching(studies.entries, place.lists.studies, (one) => [
      ...[one.name, stateOf(one), one.row?.dataset.name],
      ...(one.row?.presets ?? []),
    ]),
  );
  const dataset = $derived(library.datasets.find(({ name }) => name === place.dataset) ?? library.datasets.at(0));

  const deletion = new Remote<void>();
  let doomed = $state<string | null>(null);

  function answerDeletion(confirmed: boolean): void {
    const name = doomed;
    doomed = null;
    if (confirmed && name) void deletion.load(() => studies.remove(name));
  }
</script>

<Screen title="Studies">
  {#snippet toolbar()}
    <ListSearch
      placeholder="Search names and verdicts"
      noun={['study', 'studies']}
      found={found.length}
      total={studies.entries.length}
      bind:search={place.lists.studies.search}
    />
    <span class="muted truncate" role="status">{deletion.pending ? 'Deleting…' : ''}</span>
    {#if entry}
      <button class="button push" onclick={() => go('Studies', { study: null })}><Plus size={14} /> New study</button>
    {/if}
  {/snippet}

  <Loaded remote={studies.list} what="the studies" retry={studies.refresh}>
    {#snippet children({ unreadable })}
      <Split id="study-table" direction="horizontal" size={28} minSizes={[27, 40]}>
        {#snippet first()}
          {#if deletion.error}<div><Notice tone="error">{deletion.error}</Notice></div>{/if}
          {#if studies.entries.length > 0}
            <StudyList entries={found} selected={entry} />
          {:else}
            <Empty
              title="No studies yet"
              detail="One run proves nothing. A study trains many, walking forward in time, and says whether the edge is real."
            />
          {/if}
          <UnreadableList items={unreadable} ondelete={(name) => (doomed = name)} />
        {/snippet}
        {#snippet second()}
          {#if entry}
            {#key entry.name}<StudyView {entry} ondelete={() => (doomed = entry.name)} />{/key}
          {:else}
            <Loaded remote={library.datasetList} what="the datasets" retry={() => library.refresh()}>
              {#if dataset}
                <NewStudy {dataset} />
              {:else}
                <Empty title="No datasets yet" detail="A study needs bars to learn from.">
                  <button class="button primary" onclick={() => go('Data')}>Go to Data</button>
                </Empty>
              {/if}
            </Loaded>
          {/if}
        {/snippet}
      </Split>
    {/snippet}
  </Loaded>
</Screen>

{#if doomed}
  <Confirm
    title="Delete the study {doomed}?"
    detail="Its runs and its report go for good. Its saved model stays, and it still counts as a trial."
    action="Delete"
    onanswer={answerDeletion}
  />
{/if}

<style>
  div {
    padding: 12px;
  }
</style>
