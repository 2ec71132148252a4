<!-- @component A form's costs, which stay assumed until they are entered or confirmed. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { confirmableCosts, guessedCosts } from '../../src/contract/results';
  import { SETTING_GROUPS } from '../../src/contract/settings';
  import { catalogue } from '../state/catalogue.svelte';
  import { confirmOnDataset } from '../state/confirmed-costs';
  import { draft } from '../state/draft.svelte';
  import { Remote } from '../state/remote.svelte';
  import AssumedCosts from './AssumedCosts.svelte';
  import SettingField from './SettingField.svelte';
  import Notice from './Notice.svelte';

  const KEYS = catalogue.keys.filter((key) => catalogue.setting(key).group === 'costs');

  let { plan }: Pick<ComponentProps<typeof SettingField>, 'plan'> = $props();

  const guessed = $derived(plan ? confirmableCosts(plan.accounting) : []);

  const confirming = new Remote<void>();
  const confirm = () => plan && confirming.load(() => confirmOnDataset(draft.dataset, plan.accounting, guessed));
</script>

<section aria-label={SETTING_GROUPS.costs}>
  <h2 class="muted small">{SETTING_GROUPS.costs}</h2>
  {#each KEYS as key (key)}<SettingField {key} {plan} />{/each}
  {#if plan?.accounting.portfolio}
    <p class="muted small">Each member pays its own costs. One that you enter here is paid by all.</p>
    <AssumedCosts accounting={plan.accounting} dataset={draft.dataset} />
  {/if}
  {#if plan && guessedCosts(plan.accounting).length > 0 && (guessed.length > 0 || !plan.accounting.portfolio)}
    <Notice tone="warning">
      Costs marked “assumed” are a guess. Enter your broker's, or confirm these as the dataset's own.
      {#snippet action()}<button type="button" class="link" disabled={confirming.pending} onclick={confirm}>
          Confirm
        </button>{/snippet}
    </Notice>
  {/if}
  {#if confirming.error}<Notice tone="error">{confirming.error}</Notice>{/if}
</section>
