<!-- @component A model's tags and notes, which are saved in its file. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { onDestroy, untrack } from 'svelte';
  import type { Model } from '../../../src/contract/models';
  import type { Request } from '../../../src/contract/operations';
  import { query } from '../../state/calls';
  import { act } from './actions.svelte';

  const TYPING_PAUSE_MS = 400;

  let { model }: { model: Model } = $props();

  // It is made afresh for each model, and a late save must still go to this one.
  const name = untrack(() => model.name);
  let newTag = $state('');
  /** What has been typed, until the model has it too. */
  let typed = $state<string | null>(null);
  let timer: number | undefined;

  const edit = (change: Omit<Request<'editModel'>, 'model'>) =>
    act(() => query('editModel', { model: name, ...change }).then(() => null));

  async function saveNotes(): Promise<void> {
    const notes = typed;
    if (timer === undefined || notes === null) return;
    clearTimeout(timer);
    timer = undefined;
    await edit({ notes });
  }
  $effect(() => {
    if (typed === model.notes && timer === undefined) typed = null;
  });
  onDestroy(saveNotes);

  function type(text: string): void {
    typed = text;
    clearTimeout(timer);
    timer = window.setTimeout(saveNotes, TYPING_PAUSE_MS);
  }

  function addTag(event: SubmitEvent): void {
    event.preventDefault();
    if (newTag.trim()) void edit({ tag: [newTag] });
    newTag = '';
  }
</script>

<section aria-label="Tags and notes">
  <h3>Tags and notes</h3>
  <form class="row" onsubmit={addTag}>
    {#each model.tags ?? [] as tag, at (at)}
      <button type="button" class="button" aria-label="Remove the tag {tag}" onclick={() => edit({ untag: [tag] })}>
        {tag}
        <X size={12} />
      </button>
    {/each}
    <input aria-label="New tag" placeholder="Add a tag, then Enter" maxlength="40" bind:value={newTag} />
  </form>
  <textarea
    aria-label="Notes"
    placeholder="Notes are saved in the model's file as you type"
    maxlength="20000"
    bind:value={() => typed ?? model.notes, type}
    onblur={saveNotes}></textarea>
</section>

<style>
  form {
    flex-wrap: wrap;
    gap: 6px;
  }
  form input {
    flex: 1 1 150px;
  }
</style>
