<!-- @component Makes a basket of datasets that the workspace holds. -->
<script lang="ts">
  import { isSeries } from '../../../src/contract/joins';
  import { nextFreeName } from '../../../src/contract/names';
  import { describeDataset } from '../../../src/presentation/datasets';
  import Dialog from '../../controls/Dialog.svelte';
  import Name from '../../controls/Name.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import Field from './Field.svelte';
  import InstrumentsFile from './InstrumentsFile.svelte';

  let { onmade, onclose }: { onmade: (name: string) => void; onclose: () => void } = $props();

  const choices = $derived(library.datasets.filter((dataset) => dataset.interval !== null && !isSeries(dataset)));
  let name = $state(
    nextFreeName(
      library.datasets.map((dataset) => dataset.name),
      'basket',
    ),
  );
  let datasets = $state<string[]>([]);
  let instruments = $state('');

  const work = new Remote<void>();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const request = { name: name.trim(), datasets: [...datasets], instruments: instruments || undefined };
    void work.load(async () => {
      const made = await jobs.run('makeBasket', request);
      await library.refresh();
      onmade(made.name);
      onclose();
    });
  }
</script>

<Dialog title="New basket" width={560} {onclose}>
  <form class="stack" onsubmit={submit} oninput={() => (work.error = null)}>
    <p class="muted">
      Choose datasets of one interval. Each becomes a member, with its name as the symbol and with its own costs. To
      make a basket of files, import them with “Basket” ticked.
    </p>
    <Field label="Name"><input bind:value={name} required /></Field>
    <div class="choices" role="group" aria-label="Datasets">
      {#each choices as dataset (dataset.name)}
        <label class="row">
          <input type="checkbox" aria-label={dataset.name} value={dataset.name} bind:group={datasets} />
          <Name name={dataset.name} />
          <span class="muted small push figure">{describeDataset(dataset)}</span>
        </label>
      {/each}
    </div>
    <InstrumentsFile bind:file={instruments} />
    {#if work.error}<Notice tone="error">{work.error}</Notice>{/if}
    <button
      class="button primary push"
      disabled={work.pending || datasets.length === 0}
      title={datasets.length === 0 ? 'Tick its members first' : undefined}
    >
      {work.pending ? 'Making the basket…' : 'Make the basket'}
    </button>
  </form>
</Dialog>

<style>
  .choices {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    max-height: 260px;
    overflow-y: auto;
  }
</style>
