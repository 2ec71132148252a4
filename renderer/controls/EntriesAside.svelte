<!-- @component What was entered in the form and is not in use now, so that none of it goes unnoticed. -->
<script lang="ts">
  import type { SettingKey } from '../../src/contract/settings';
  import { listed } from '../../src/presentation/format';
  import { catalogue } from '../state/catalogue.svelte';
  import { draft } from '../state/draft.svelte';
  import Notice from './Notice.svelte';

  let {
    idle,
  }: {
    /** Whether this form, as it is set, has no use for an entry that it might have. */ idle: (
      key: SettingKey,
    ) => boolean;
  } = $props();

  type Entries = [SettingKey, string | undefined][];
  const named = (entries: Entries): string =>
    listed(
      entries.map(([key, text]) => `${catalogue.setting(key).label} ${text?.trim() || 'none'}`),
      5,
    );
  // One that the user has typed anew is no longer missed.
  const left = $derived(
    Object.entries(draft.aside?.entries ?? {}).filter(([key]) => draft.entries[key] === draft.aside?.replacements[key]),
  );
  const unused = $derived(Object.entries(draft.entries).filter(([key]) => idle(key)));

  function enterAgain(): void {
    Object.assign(draft.entries, Object.fromEntries(left));
    draft.aside = null;
  }
</script>

{#if draft.aside && left.length > 0}
  <Notice tone="info">
    {draft.aside.dataset === draft.dataset
      ? 'Set aside when this form was filled in'
      : `Entered for ${draft.aside.dataset}, and not used here`}: {named(left)}.
    <button type="button" class="link" onclick={enterAgain}>Use here</button> ·
    <button type="button" class="link" onclick={() => (draft.aside = null)}>Dismiss</button>
  </Notice>
{/if}
{#if unused.length > 0}
  <Notice tone="info">Kept, but not used with this preset and dataset: {named(unused)}.</Notice>
{/if}
