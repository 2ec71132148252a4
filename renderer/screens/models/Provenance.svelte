<!-- @component Where a model came from: its data, its ancestry and every setting. -->
<script lang="ts">
  import type { Model } from '../../../src/contract/models';
  import { RANGE_NAMES } from '../../../src/contract/results';
  import { formatInterval } from '../../../src/contract/time';
  import { counted, grouped } from '../../../src/presentation/format';
  import { RANGES } from '../../../src/presentation/labels';
  import { describeRefit } from '../../../src/presentation/results';
  import { formatRange } from '../../../src/presentation/times';
  import SettingList from '../../controls/SettingList.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import { relativeNamed } from '../../state/recipes';
  import { showDataset } from '../../state/scan.svelte';
  import { present } from './actions.svelte';

  let { model }: { model: Model } = $props();

  const children = $derived(
    library.models.filter(({ ancestors }) => ancestors.at(0)?.weightsHash === model.weightsHash),
  );
  const dataset = $derived(library.datasetOf(model));
</script>

{#snippet relative(one: Model['ancestors'][number])}
  {const found = $derived(relativeNamed(one))}
  <p>
    {#if found}<button class="link" onclick={() => present(found)}>{found}</button>{:else}{one.name}
      <span class="muted">(not in this workspace)</span>{/if}
  </p>
{/snippet}

<section aria-label="Data">
  <h3>Data</h3>
  <dl>
    <dt>Dataset</dt>
    <dd>
      {#if dataset}
        <button class="link" onclick={() => showDataset(dataset.name)}>{dataset.name}</button>
      {:else}
        {model.dataset.name} <span class="muted">(not in this workspace)</span>
      {/if}
      <span class="muted">{formatInterval(model.dataset.interval)}, hash {model.dataset.hash.slice(0, 12)}</span>
    </dd>
    {#each RANGE_NAMES as name (name)}
      {const range = $derived(model.ranges[name])}
      <dt>{RANGES[name].label}</dt>
      <dd>
        {#if range}{formatRange(range)}
          <span class="muted">
            {range.dates ? '' : 'UTC, '}{counted(range.end - range.start, 'bar')}
          </span>{:else}None{/if}
      </dd>
    {/each}
    <dt>{counted(model.features.length, 'input')}</dt>
    <dd class="muted">{model.features.join(', ')}</dd>
  </dl>
</section>

<section aria-label="Ancestry">
  <h3>Ancestry</h3>
  <dl>
    <dt>Trained from</dt>
    <dd>
      {#each model.ancestors as ancestor, at (at)}{@render relative(ancestor)}{:else}Fresh weights, preset {model.preset}{#if model.refitted},
          by the recipe of the {model.refitted.record.kind}
          {model.refitted.record.name}{/if}{/each}
    </dd>
    {#if children.length > 0}
      <dt>Trained further as</dt>
      <dd>
        {#each children as child (child.name)}{@render relative(child)}{/each}
      </dd>
    {/if}
    <dt>Run</dt>
    <dd>
      {counted(model.steps, 'step')}, keeping step {grouped(model.chosenStep)}.
      {describeRefit(model)}
      <button class="link" onclick={() => go('Train', { run: model.name })}>Show its curves</button>
    </dd>
    <dt>Back end</dt>
    <dd>{model.backend}</dd>
    <dt>Weights</dt>
    <dd class="muted">hash {model.weightsHash.slice(0, 12)}</dd>
  </dl>
</section>

<section aria-label="Settings">
  <h3>Settings</h3>
  <SettingList settings={model.settings} accounting={model.accounting} />
</section>
