<!-- @component Starts a refit of a study or a model. `RefitProgress` follows it. -->
<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { jobs } from '../state/jobs.svelte';
  import { library } from '../state/library.svelte';
  import { isRefitting, type RefitSource } from '../state/refits';
  import { Remote } from '../state/remote.svelte';
  import Dialog from './Dialog.svelte';
  import NameSelect from './NameSelect.svelte';
  import Notice from './Notice.svelte';

  let { of }: { of: RefitSource } = $props();

  let isOpen = $state(false);
  /** An empty entry leaves it to the engine. */
  const entries = $state({ dataset: '', until: '', name: '' });
  const starting = new Remote<void>();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const given = Object.entries(entries).flatMap(([key, text]) => (text.trim() ? [[key, text.trim()]] : []));
    void starting.load(async () => {
      await jobs.start('refit', { ...of, ...Object.fromEntries(given) });
      isOpen = false;
    });
  }
</script>

<button
  class="button"
  title={isRefitting(of) ? 'Its refit is going on' : 'Train its recipe again on all bars to date'}
  disabled={isRefitting(of)}
  onclick={() => (isOpen = true)}
>
  <RefreshCw size={13} /> Refit…
</button>

{#if isOpen}
  <Dialog title="Refit {of.source}" width={440} onclose={() => (isOpen = false)}>
    <form class="stack" onsubmit={submit}>
      <p class="muted">
        The same recipe learns from all bars to date, and is saved as a new model. That model carries the verdict of the
        recipe's test, and is not a new trial.
      </p>
      <label>
        Dataset
        <NameSelect bind:value={entries.dataset} items={library.datasets} blank="Its own, as it is today" />
      </label>
      <label>
        Last bar (UTC) <input placeholder="The newest, or a date as 2024-06-30" bind:value={entries.until} />
      </label>
      <label>Name <input placeholder="Automatic" bind:value={entries.name} /></label>
      {#if starting.error}<Notice tone="error">{starting.error}</Notice>{/if}
      <button class="button primary push" disabled={starting.pending}>Refit</button>
    </form>
  </Dialog>
{/if}

<style>
  label {
    display: grid;
    grid-template-columns: 110px minmax(0, 1fr);
    align-items: center;
  }
</style>
