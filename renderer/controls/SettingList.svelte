<!-- @component The settings of a model or a run, by group. -->
<script lang="ts">
  import type { AccountConfig } from '../../src/contract/results';
  import { SETTING_GROUPS } from '../../src/contract/settings';
  import { describeOwnCosts } from '../../src/presentation/results';
  import { catalogue } from '../state/catalogue.svelte';
  import { entryOf } from '../state/entries';

  let { settings, accounting }: { settings: Record<string, unknown>; accounting?: AccountConfig } = $props();

  const keysByGroup = $derived(
    Map.groupBy(
      catalogue.keys.filter((key) => key in settings),
      (key) => catalogue.setting(key).group,
    ),
  );
</script>

<div class="groups">
  {#each keysByGroup as [group, keys] (group)}
    <div>
      <h4 class="small">{SETTING_GROUPS[group]}</h4>
      <dl>
        {#each keys as key (key)}
          <dt class="muted" title={catalogue.setting(key).help}>{catalogue.setting(key).label}</dt>
          <dd>{(accounting && describeOwnCosts(accounting, key)) ?? (entryOf(settings[key]) || 'none')}</dd>
        {/each}
      </dl>
    </div>
  {/each}
</div>

<style>
  .groups {
    columns: 210px;
    overflow-wrap: anywhere;
  }
  .groups div {
    padding-bottom: 10px;
    break-inside: avoid;
  }
  h4 {
    margin: 0 0 3px;
    font-weight: 500;
  }
  dl {
    display: grid;
    grid-template-columns: 120px minmax(0, 1fr);
    gap: 3px 8px;
  }
</style>
