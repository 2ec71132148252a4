<script lang="ts">
  import { describePosition, type Model } from '../../../src/contract/models';
  import type { Output } from '../../../src/contract/operations';
  import Notice from '../../controls/Notice.svelte';
  import { formatInZone } from '../../format';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { preferences } from '../../state/preferences.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { datasetOf } from '../train/recipes';

  let { model }: { model: Model } = $props();

  let chosen = $state<string>();
  const dataset = $derived(chosen ?? datasetOf(model) ?? library.datasets.at(0)?.name);
  const wanted = new Remote<Output<'lastPosition'>>();
  const when = (time: string): string => formatInZone(time, preferences.zone);

  const ask = () =>
    wanted.load(async () =>
      jobs.outputOf<'lastPosition'>(await jobs.start('lastPosition', { model: model.name, dataset })),
    );
</script>

<section aria-label="Position at the last bar">
  <h3>Position at the last bar</h3>
  <div class="row">
    <select aria-label="Dataset" bind:value={() => dataset, (name) => (chosen = name)}>
      {#each library.datasets as { name } (name)}<option value={name}>{name}</option>{/each}
    </select>
    <button class="button" disabled={!dataset || wanted.pending} onclick={ask}>
      {wanted.pending ? 'Running…' : 'Ask the model'}
    </button>
  </div>
  {#if wanted.error}
    <Notice tone="error">{wanted.error}</Notice>
  {:else if wanted.value && wanted.value.dataset === dataset}
    {const { position, time, since, warnings } = $derived(wanted.value)}
    <p role="status">
      <strong>{describePosition(position)}</strong>
      <span class="muted">
        at the close of the bar of {when(time)}, unchanged since {when(since)} ({preferences.zone}).
      </span>
    </p>
    {#each warnings as warning (warning)}<Notice tone="warning">{warning}</Notice>{/each}
  {/if}
</section>
