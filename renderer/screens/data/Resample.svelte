<!-- @component Makes a dataset of longer bars from this one. -->
<script lang="ts">
  import { type Dataset, resampledName } from '../../../src/contract/datasets';
  import { DAY, formatInterval, HOUR, MINUTE, SECOND } from '../../../src/contract/time';
  import Dialog from '../../controls/Dialog.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import Field from './Field.svelte';

  const USUAL = [SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 4 * HOUR, DAY, 7 * DAY];

  let { dataset, onmade, onclose }: { dataset: Dataset; onmade: (name: string) => void; onclose: () => void } =
    $props();

  const own = $derived(dataset.interval ?? 1);
  const usual = $derived(USUAL.filter((length) => length > own && length % own === 0).map(formatInterval));
  let interval = $derived(usual.at(0) ?? formatInterval(2 * own));
  let typedName = $state('');
  const suggestedName = $derived(resampledName(dataset.name, interval.trim()));
  const name = $derived(typedName.trim() || suggestedName);
  const replaces = $derived(name !== dataset.name && library.datasets.some((other) => other.name === name));

  const joins: Record<string, string> = $state({});

  const work = new Remote<void>();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const column = Object.entries(joins).flatMap(([name, join]) => (join ? `${join}=${name}` : []));
    const request = { dataset: dataset.name, interval: interval.trim(), name, column, force: replaces };
    void work.load(async () => {
      const made = await jobs.run('resampleDataset', request);
      await library.refresh();
      onmade(made.name);
      onclose();
    });
  }
</script>

<Dialog title="Resample {dataset.name}" width={440} {onclose}>
  <form class="stack" onsubmit={submit} oninput={() => (work.error = null)}>
    <p class="muted">
      Makes a new dataset of longer bars, with the same costs, hours, splits and rolls. An unfinished last bar is left
      out.
    </p>
    <div class="row lengths">
      <Field label="Bar length"><input bind:value={interval} required {@attach (input) => input.select()} /></Field>
      {#each usual as length (length)}
        <button
          type="button"
          class="button quiet"
          aria-pressed={interval === length}
          onclick={() => (interval = length)}
        >
          {length}
        </button>
      {/each}
    </div>
    <Field label="Name"><input bind:value={typedName} placeholder={suggestedName} /></Field>
    {#if dataset.columns.length > 0}
      <details>
        <summary class="muted">Extra columns</summary>
        <div class="stack columns">
          {#each dataset.columns as column (column)}
            <Field label={column}>
              <select bind:value={joins[column]}>
                <option value="">Automatic</option><option value="sum">Added up</option><option value="last">
                  Last value
                </option>
              </select>
            </Field>
          {/each}
        </div>
      </details>
    {/if}
    {#if work.error}
      <Notice tone="error">{work.error}</Notice>
    {:else if replaces && !work.pending}
      <Notice tone="warning">This replaces the bars and the costs of {name}. Undo brings them back.</Notice>
    {/if}
    <button class="button primary push" disabled={work.pending}>
      {work.pending ? 'Resampling…' : replaces ? 'Replace' : 'Resample'}
    </button>
  </form>
</Dialog>

<style>
  .columns {
    max-height: 220px;
    padding-top: 8px;
    overflow-y: auto;
  }
  .lengths {
    align-items: end;
    gap: 2px;
  }
  .lengths input {
    width: 84px;
    margin-right: 8px;
  }
</style>
