<!-- @component Where a model came from: its data, its ancestry and every setting. -->
<script lang="ts">
  import type { Model } from '../../../src/contract/models';
  import { RANGE_NAMES } from '../../../src/contract/results';
  import { SETTING_GROUPS } from '../../../src/contract/settings';
  import { catalogue } from '../../state/catalogue.svelte';
  import { formatInterval } from '../../../src/contract/time';
  import { counted, grouped } from '../../../src/presentation/format';
  import { RANGES } from '../../../src/presentation/labels';
  import { describeOwnCosts, describeRefit } from '../../../src/presentation/results';
  import { formatRange } from '../../../src/presentation/times';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import { entryOf } from '../../state/draft.svelte';
  import { present } from './actions.svelte';

  let { model }: { model: Model } = $props();

  const children = $derived(
    library.models.filter(({ ancestors }) => ancestors.at(0)?.weightsHash === model.weightsHash),
  );
  const keysByGroup = $derived(
    Map.groupBy(
      catalogue.keys.filter((key) => key in model.settings),
      (key) => catalogue.setting(key).group,
    ),
  );
</script>

<!-- A relative is known by its weights, so it is found under whatever name it has now. -->
{#snippet relative({ name, weightsHash }: Model['ancestors'][number])}
  {const twins = $derived(library.models.filter((other) => other.weightsHash === weightsHash))}
  {const found = $derived(twins.find((other) => other.name === name) ?? twins.at(0))}
  <p>
    {#if found}<button class="link" onclick={() => present(found.name)}>{found.name}</button>{:else}{name}
      <span class="muted">(not in this workspace)</span>{/if}
  </p>
{/snippet}

<section aria-label="Data">
  <h3>Data</h3>
  <dl>
    <dt>Dataset</dt>
    <dd>
      {model.dataset.name}
      <span class="muted">{formatInterval(model.dataset.interval)}, hash {model.dataset.hash.slice(0, 12)}</span>
    </dd>
    {#each RANGE_NAMES as name (name)}
      {const range = $derived(model.ranges[name])}
      <dt>{RANGES[name].label}</dt>
      <dd>
        {#if range}{formatRange(range)}
          <span class="muted">UTC, {counted(range.end - range.start, 'bar')}</span>{:else}None{/if}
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
      {#each model.ancestors as ancestor, at (at)}{@render relative(ancestor)}{:else}Fresh weights, preset {model.preset}{/each}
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
  <div class="groups">
    {#each keysByGroup as [group, keys] (group)}
      <div>
        <h4 class="small">{SETTING_GROUPS[group]}</h4>
        <dl>
          {#each keys as key (key)}
            <dt title={catalogue.setting(key).help}>{catalogue.setting(key).label}</dt>
            <dd>{describeOwnCosts(model.accounting, key) ?? (entryOf(model.settings[key]) || 'none')}</dd>
          {/each}
        </dl>
      </div>
    {/each}
  </div>
</section>

<style>
  .groups {
    columns: 210px;
  }
  .groups div {
    padding-bottom: 10px;
    break-inside: avoid;
  }
  h4 {
    margin: 0 0 3px;
    font-weight: 500;
  }
</style>
