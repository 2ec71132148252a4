<script lang="ts">
  import FileUp from '@lucide/svelte/icons/file-up';
  import { onDestroy } from 'svelte';
  import DropTarget from '../../controls/DropTarget.svelte';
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
  import { openModelFiles, outcome, pickModelFiles } from './actions.svelte';
  import Comparison from './Comparison.svelte';
  import Deletion from './Deletion.svelte';
  import ModelDetail from './ModelDetail.svelte';
  import ModelList from './ModelList.svelte';
  import Restore from './Restore.svelte';

  let doomed = $state.raw<string[]>([]);

  const found = $derived(
    matching(library.models, place.lists.models, (model) => [
      ...[model.name, model.preset, library.datasetNameOf(model), model.notes],
      ...(model.tags ?? []),
    ]),
  );
  const selected = $derived(found.find(({ name }) => name === place.listed) ?? found.at(0));
  const ticked = $derived(place.ticked.filter((name) => library.models.some((model) => model.name === name)));

  onDestroy(() => Object.assign(outcome, { value: null, error: null }));
</script>

<DropTarget label="Drop .holdout files to import them" ondrop={openModelFiles} />

<Screen title="Models">
  {#snippet toolbar()}
    <ListSearch
      placeholder="Search names, tags and notes"
      noun={['model']}
      found={found.length}
      total={library.models.length}
      bind:search={place.lists.models.search}
    />
    {#if ticked.length === 1}<span class="muted small figure">Tick another to compare</span>{/if}
    <span class="muted truncate push" role="status">{outcome.error ? '' : outcome.value}</span>
    <Restore />
    <button class="button" onclick={pickModelFiles}><FileUp size={14} /> Import models…</button>
  {/snippet}

  {#if outcome.error}
    <div class="problem">
      <Notice tone="error">
        {outcome.error}
        {#snippet action()}<button class="link" onclick={() => Object.assign(outcome, { value: null, error: null })}>
            Dismiss
          </button>{/snippet}
      </Notice>
    </div>
  {/if}
  <Loaded remote={library.modelList} what="the models" retry={() => library.refresh()}>
    {#snippet children({ models, unreadable })}
      {#if models.length > 0}
        <Split id="models" direction="horizontal" size={53} minSizes={[44, 30]}>
          {#snippet first()}
            <ModelList models={found} {selected} />
          {/snippet}
          {#snippet second()}
            {#if ticked.length > 1}
              <Comparison names={ticked} ondelete={() => (doomed = ticked)} />
            {:else if selected}
              {#key selected.name}<ModelDetail model={selected} ondelete={() => (doomed = [selected.name])} />{/key}
            {/if}
          {/snippet}
        </Split>
      {:else}
        <Empty title="No models yet" detail="Train an agent, or drop a .holdout file on this window.">
          <button class="button primary" onclick={() => go('Train')}>Train an agent</button>
        </Empty>
      {/if}
      <UnreadableList items={unreadable} ondelete={(name) => (doomed = [name])} />
    {/snippet}
  </Loaded>
</Screen>

<Deletion bind:doomed />

<style>
  .problem {
    padding: 12px 16px;
    border-bottom: 1px solid var(--line);
  }
</style>
