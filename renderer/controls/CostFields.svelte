<!-- @component A form's costs, which stay assumed until they are entered or confirmed. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { guessedCosts } from '../../src/contract/results';
  import { SETTING_GROUPS } from '../../src/contract/settings';
  import { catalogue } from '../state/catalogue.svelte';
  import { draft, entryOf } from '../state/draft.svelte';
  import SettingField from './SettingField.svelte';
  import Notice from './Notice.svelte';

  const KEYS = catalogue.keys.filter((key) => catalogue.setting(key).group === 'costs');

  let { plan }: Pick<ComponentProps<typeof SettingField>, 'plan'> = $props();

  const guessed = $derived(plan ? guessedCosts(plan.accounting) : []);

  function confirm(): void {
    // A spread of nothing is no guess to confirm.
    for (const cost of guessed.filter((name) => name !== 'spread')) {
      draft.entries[`costs.${cost}`] = entryOf(plan?.accounting.costs[cost]);
    }
  }
</script>

<section aria-label={SETTING_GROUPS.costs}>
  <h2 class="muted small">{SETTING_GROUPS.costs}</h2>
  {#each KEYS as key (key)}<SettingField {key} {plan} />{/each}
  {#if guessed.length > 0}
    <Notice tone="warning">
      Costs marked “assumed” are a guess. Enter your broker's, or confirm these.
      {#snippet action()}<button type="button" class="link" onclick={confirm}>Confirm</button>{/snippet}
    </Notice>
  {/if}
</section>
