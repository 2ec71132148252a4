<!-- @component One setting: its effective value, where that came from, and what is wrong with an entry. -->
<script lang="ts">
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import type { Output } from '../../src/contract/operations';
  import { guessedCosts, unstatedCarry } from '../../src/contract/results';
  import type { SettingKey } from '../../src/contract/settings';
  import { describeOwnCosts } from '../../src/presentation/results';
  import Entry from './Entry.svelte';
  import Hint from './Hint.svelte';
  import { catalogue } from '../state/catalogue.svelte';
  import { draft, readSetting } from '../state/draft.svelte';
  import { entryOf } from '../state/entries';

  let { key, plan }: { key: SettingKey; plan: Output<'planTraining'> | null } = $props();

  const setting = $derived(catalogue.setting(key));
  const entry = $derived(draft.entries[key]);
  /** What the field held when it took the focus. A plan that arrives meanwhile must not rewrite it under the cursor. */
  let atFocus = $state<string>();
  /** Set where a basket's members differ in this cost, so that it has no one value. */
  const own = $derived(plan && describeOwnCosts(plan.accounting, key));
  const shown = $derived(entry ?? atFocus ?? (own ? '' : entryOf(plan?.settings[key])));
  const assumed = $derived(
    plan &&
      [...guessedCosts(plan.accounting), ...unstatedCarry(plan.accounting)].some((cost) => key === `costs.${cost}`),
  );
  /** A cost that all of a basket's members state is their instruments', though the basket itself has none. */
  const source = $derived(
    plan?.accounting.portfolio && plan.sources[key] === 'default' && setting.group === 'costs' && plan.settings[key]
      ? 'instrument'
      : plan?.sources[key],
  );

  const units = $derived(setting.control === 'number' && setting.fraction ? ', and may be typed in % or bp' : '');

  const enter = (text: string): string => (draft.entries[key] = text);
</script>

<div class="field">
  <Hint text="{setting.help} It must be {setting.expects}{units}. Key: {key}.">{setting.label}</Hint>
  {#if key === 'fill' && plan?.accounting.portfolio?.fillsAtNextClose}
    <span>The next close</span>
  {:else if setting.control === 'choice'}
    <select aria-label={setting.label} value={shown} onchange={(event) => enter(event.currentTarget.value)}>
      {#each setting.choices as choice (choice)}<option value={choice}>{choice}</option>{/each}
    </select>
  {:else if setting.control === 'switch'}
    <input
      type="checkbox"
      aria-label={setting.label}
      bind:checked={() => shown === 'true', (checked) => enter(String(checked))}
    />
  {:else}
    <Entry
      class="figure"
      aria-label={setting.label}
      placeholder={own}
      isQuiet
      read={(text) => entry !== undefined && readSetting(key, text)}
      bind:text={() => shown, enter}
      onfocus={() => (atFocus = shown)}
      onblur={() => (atFocus = undefined)}
    />
  {/if}
  {#if entry !== undefined}
    <button
      type="button"
      class="row source link"
      aria-label="Reset {setting.label}"
      onclick={() => Reflect.deleteProperty(draft.entries, key)}
    >
      <RotateCcw size={11} /> reset
    </button>
  {:else if assumed}
    <span class="source assumed">assumed</span>
  {:else}
    <span class="source muted">
      {own ? 'their own' : source === 'given' ? '' : source}
    </span>
  {/if}
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: var(--label-width) minmax(0, 1fr) 60px;
    align-items: center;
    gap: 2px 8px;
    min-height: 28px;
  }
  [type='checkbox'] {
    justify-self: start;
    margin: 0;
  }
  .source {
    gap: 3px;
    font-size: 11px;
  }
  .assumed {
    color: var(--warning);
    font-weight: 500;
  }
  .field :global(.refusal) {
    order: 1;
    grid-column: 2 / -1;
  }
</style>
