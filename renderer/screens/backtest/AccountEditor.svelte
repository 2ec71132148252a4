<!-- @component The result's costs and sizing. A change re-runs the account as it is typed; the model's weights stay as they are. -->
<script lang="ts">
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import {
    type AccountConfig,
    confirmableCosts,
    guessedCosts,
    unstatedCarry,
    USUAL_LEVERAGE_LIMIT,
  } from '../../../src/contract/results';
  import type { SettingKey } from '../../../src/contract/settings';
  import { hasStops, STOP_KEYS } from '../../../src/contract/stops';
  import type { Criteria } from '../../../src/contract/verdict';
  import { accountShown, describeAccount, describeOwnCosts } from '../../../src/presentation/results';
  import AssumedCosts from '../../controls/AssumedCosts.svelte';
  import Flyout from '../../controls/Flyout.svelte';
  import { catalogue } from '../../state/catalogue.svelte';
  import { entryOf, isValid, valueOf } from '../../state/draft.svelte';
  import { shown } from '../../state/backtest.svelte';

  const FILLS: Record<string, string> = { 'next-open': 'Next open', close: 'Close (optimistic)' };

  /** In milliseconds. */
  const TYPING_PAUSE = 700;

  interface Props {
    accounting: AccountConfig;
    criteria: Criteria;
    dataset: string;
    /** The member whose costs the button is to show. */
    member?: number;
  }
  let { accounting, criteria, dataset, member }: Props = $props();
  const { portfolio } = $derived(accounting);
  const id = $props.id();

  const fields = $derived.by(() => {
    const { fill, capital, quantity, volTarget = null, maxLeverage = null, compound = false, costs } = accounting;
    const { rate, slippage, spread = 0, impact = 0, ...rest } = costs;
    const all = Object.entries({ rate, slippage, spread, impact, ...rest }).map(([cost, value]) => [
      `costs.${cost}`,
      value,
    ]);
    const stops = STOP_KEYS.map((key) => [key, accounting[key] ?? null]);
    const { allocation, maxWeight = null, marketNeutral = false } = portfolio ?? {};
    const own = portfolio ? { allocation, maxWeight, marketNeutral } : { quantity };
    const sizing = Object.entries({ capital, ...own, volTarget, maxLeverage, compound });
    return [
      ...all,
      ...sizing,
      ...stops,
      ...Object.entries({ ...(!portfolio?.fillsAtNextClose && { fill }), ...criteria }),
    ] as [SettingKey, unknown][];
  });
  let entries = $state<Partial<Record<SettingKey, string>>>({});
  const isChanged = $derived(Object.keys(shown.settings).length > 0);
  const confirmable = $derived(confirmableCosts(accounting));
  const guessed = $derived(guessedCosts(accounting));

  function enter(key: SettingKey, entry: string): void {
    entries[key] = entry;
    // Each stop that is shown is a trial, so 0.025 must not be tried as 0.02 on the way.
    const apply = (): void => {
      // A basket's members then have their own costs again.
      if (portfolio && key.startsWith('costs.') && entry === '') Reflect.deleteProperty(shown.settings, key);
      else if (entries[key] === entry && isValid(key, entry)) shown.settings[key] = valueOf(key, entry);
    };
    if (STOP_KEYS.some((stop) => stop === key)) setTimeout(apply, TYPING_PAUSE);
    else apply();
  }

  /** What holds while a field is empty. */
  function placeholderOf(key: SettingKey): string {
    if (key === 'quantity') return 'By capital';
    if (key === 'maxLeverage' && accounting.volTarget) return String(USUAL_LEVERAGE_LIMIT);
    return catalogue.setting(key).control === 'text' ? '0.02 or 2atr' : 'None';
  }

  function confirm(): void {
    for (const cost of confirmable) shown.settings[`costs.${cost}`] = accounting.costs[cost];
  }
</script>

<Flyout label="Costs and sizing" look="account-button small">
  {#snippet trigger()}
    <span>
      <strong>Costs and sizing{isChanged ? ' (changed)' : ''}:</strong>
      <span class={accounting.fill === 'close' || accounting.assumed.length > 0 ? 'doubtful' : 'muted'}>
        {describeAccount(accountShown(accounting, member))}
      </span>
    </span>
    <SlidersHorizontal size={14} />
  {/snippet}
  <div class="fields small">
    {#each fields as [key, value] (key)}
      {const setting = $derived(catalogue.setting(key))}
      {const own = $derived(!entries[key] && describeOwnCosts(accounting, key))}
      {const entry = $derived(entries[key] ?? (own ? '' : entryOf(value)))}
      <label for="{id}{key}" title={setting.help}>
        {setting.label}
        {#if [...guessed, ...unstatedCarry(accounting)].some((cost) => key === `costs.${cost}`)}<span class="doubtful">
            (assumed)
          </span>{/if}
      </label>
      {#if setting.control === 'choice'}
        <select id="{id}{key}" bind:value={() => entry, (choice) => enter(key, choice)}>
          {#each setting.choices as choice (choice)}<option value={choice}>{FILLS[choice] ?? choice}</option>{/each}
        </select>
      {:else if setting.control === 'switch'}
        <input
          id="{id}{key}"
          type="checkbox"
          bind:checked={() => entry === 'true', (isOn) => enter(key, String(isOn))}
        />
      {:else}
        <input
          id="{id}{key}"
          class="figure"
          aria-invalid={!own && !isValid(key, entry)}
          placeholder={own || (value === null ? placeholderOf(key) : '')}
          bind:value={() => entry, (text) => enter(key, text)}
        />
        {#if !own && !isValid(key, entry)}<p class="loss" role="alert">Must be {setting.expects}.</p>{/if}
      {/if}
    {/each}
    <p class="muted">
      Rates are fractions: 0.001 is 0.1%.
      {#if portfolio}
        Each member pays its own costs. A cost that you enter is paid by all; the whole portfolio is re-run.
      {:else if hasStops(accounting)}
        A model sees its stops, so it decides again. Each set of stops that you try counts as a trial.
      {:else}
        The decisions stay as they are; only their account is re-run.
      {/if}
    </p>
    {#if portfolio}<div class="notice"><AssumedCosts {accounting} {dataset} /></div>{/if}
    <p class="row">
      {#if confirmable.length > 0}<button class="button" onclick={confirm}>Confirm costs</button>{/if}
      <button class="button push" disabled={!isChanged} onclick={() => ([shown.settings, entries] = [{}, {}])}>
        Reset
      </button>
    </p>
  </div>
</Flyout>

<style>
  :global(.account-button) {
    text-wrap: pretty;
    display: flex;
    align-items: center;
    gap: 10px;
    max-width: 900px;
    padding: 3px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    line-height: 1.3;
  }
  :global(.account-button:hover) {
    background: var(--hover);
  }
  .doubtful {
    color: var(--warning);
  }
  .fields {
    display: grid;
    grid-template-columns: 136px 160px;
    align-items: center;
    gap: 6px 8px;
  }
  input[type='checkbox'] {
    justify-self: start;
  }
  p,
  .notice {
    grid-column: 1 / -1;
  }
  /* Under so many fields it would be out of sight. */
  .notice:has(:global(*)) {
    order: -1;
  }
</style>
