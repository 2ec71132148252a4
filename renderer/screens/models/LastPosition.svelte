<script lang="ts">
  import type { Model } from '../../../src/contract/models';
  import type { Output } from '../../../src/contract/operations';
  import { describeHoldings, describePosition, describeSince } from '../../../src/presentation/positions';
  import { describeAge } from '../../../src/presentation/results';
  import { describeLevels } from '../../../src/presentation/stops';
  import { formatInZone } from '../../../src/presentation/times';
  import NameSelect from '../../controls/NameSelect.svelte';
  import Notice from '../../controls/Notice.svelte';
  import WeightTable from '../../controls/WeightTable.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { preferences } from '../../state/preferences.svelte';
  import { Remote } from '../../state/remote.svelte';

  let { model }: { model: Model } = $props();

  /** Empty leaves it to the engine, which knows whether its dataset's newest bars continue the model's own. */
  let chosen = $state('');
  let asked = $state('');
  const wanted = new Remote<Output<'lastPosition'>>();
  const when = (time: string): string => `${formatInZone(time, preferences.zone)} (${preferences.zone})`;

  function ask(): void {
    asked = chosen;
    const request = { model: model.name, dataset: chosen || undefined };
    void wanted.load(() => jobs.run('lastPosition', request));
  }
</script>

<section aria-label="Position at the last bar">
  <h3>Position at the last bar</h3>
  <div class="row">
    <NameSelect aria-label="Dataset" bind:value={chosen} items={library.datasets} blank="Its own dataset" />
    <button class="button" disabled={wanted.pending} onclick={ask}>
      {wanted.pending ? 'Running…' : 'Ask the model'}
    </button>
  </div>
  {#if wanted.error}
    <Notice tone="error">{wanted.error}</Notice>
  {:else if wanted.value && !wanted.pending && asked === chosen}
    {const { position, weight, members, dataset, time, age, since, dates, warnings } = $derived(wanted.value)}
    <p role="status">
      <strong>{members ? describeHoldings(members) : describePosition(position, weight)}</strong>
      <span class="muted">
        at the close of the bar of {dates?.time ?? when(time)} in {dataset}.
        {describeSince({ position, members }, dates?.since ?? when(since))}
        {describeLevels(wanted.value as Output<'lastPosition'>)}
        {describeAge(age)}
      </span>
    </p>
    {#if members}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="members" role="group" aria-label="Members" tabindex="0"><WeightTable {members} /></div>{/if}
    {#each warnings as warning (warning)}<Notice tone="warning">{warning}</Notice>{/each}
  {/if}
</section>

<style>
  .members {
    max-width: 420px;
    max-height: 240px;
    padding-right: 8px;
    overflow: auto;
  }
</style>
