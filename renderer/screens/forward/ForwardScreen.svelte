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
  import { query } from '../../state/calls';
  import { forward } from '../../state/forward.svelte';
  import { matching } from '../../state/listing';
  import { place } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';
  import ForwardList from './ForwardList.svelte';
  import ForwardView from './ForwardView.svelte';
  import NewForward from './NewForward.svelte';

  onMount(() => forward.follow());

  // The form opens only when it was asked for, or there is nothing else to show.
  const test = $derived(forward.tests.find(({ name }) => place.followed === undefined || name === place.followed));
  const found = $derived(
    matching(forward.tests, place.lists.forward, ({ name, source, dataset }) => [name, source.name, dataset.name]),
  );

  const deletion = new Remote<void>();
  let doomed = $state<string | null>(null);

  function answerDeletion(confirmed: boolean): void {
    const name = doomed;
    doomed = null;
    if (confirmed && name) void deletion.load(() => query('deleteForward', { name }).then(forward.refresh));
  }
</script>

<Screen title="Forward">
  {#snippet toolbar()}
    <ListSearch
      placeholder="Search names and datasets"
      noun={['test', 'tests']}
      found={found.length}
      total={forward.tests.length}
      bind:search={place.lists.forward.search}
    />
    {#if test}<button class="button push" onclick={() => forward.setUp()}><Plus size={14} /> New test</button>{/if}
  {/snippet}

  <Loaded remote={forward.list} what="the forward tests" retry={forward.refresh}>
    {#snippet children({ unreadable })}
      <Split id="forward" direction="horizontal" size={24} minSizes={[22, 50]}>
        {#snippet first()}
          {#if deletion.error}<div><Notice tone="error">{deletion.error}</Notice></div>{/if}
          {#if forward.tests.length > 0}
            <ForwardList tests={found} selected={test} />
          {:else}
            <Empty
              title="No forward tests yet"
              detail="The only test that cannot leak is the future. Follow a study, a model or a rule on bars that nobody has seen."
            />
          {/if}
          <UnreadableList items={unreadable} ondelete={(name) => (doomed = name)} />
        {/snippet}
        {#snippet second()}
          {#if test}
            {#key test.name}<ForwardView {test} ondelete={() => (doomed = test.name)} />{/key}
          {:else}
            <NewForward />
          {/if}
        {/snippet}
      </Split>
    {/snippet}
  </Loaded>
</Screen>

{#if doomed}
  <Confirm
    title="Delete the forward test {doomed}?"
    detail="Its journal goes for good, and no later test can record those bars on time. The dataset and the source stay."
    action="Delete"
    onanswer={answerDeletion}
  />
{/if}

<style>
  div {
    padding: 12px;
  }
</style>
