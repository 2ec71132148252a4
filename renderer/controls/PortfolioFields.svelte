<!-- @component How a basket's capital is shared out. One instrument has none of it. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { portfolioKeys } from '../state/draft.svelte';
  import SettingField from './SettingField.svelte';

  let { plan }: Pick<ComponentProps<typeof SettingField>, 'plan'> = $props();
</script>

{#if portfolioKeys().length > 0}
  <section aria-label="Portfolio">
    <h2 class="muted small">Portfolio</h2>
    {#each portfolioKeys() as key (key)}<SettingField {key} {plan} />{/each}
  </section>
{/if}
