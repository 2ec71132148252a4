<!-- @component The result's costs and sizing. A change re-runs the account when the typing pauses; the model's weights stay as they are. -->
<script lang="ts">
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import { untrack } from 'svelte';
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
  import LiveEntry from '../../controls/LiveEntry.svelte';
  import { catalogue } from '../../state/catalogue.svelte';
  import { confirmOnBacktest, costsKey, withdrawOutdated } from '../../state/confirmed-costs';
  import { readSetting } from '../../state/draft.svelte';
  import { entryOf } from '../../state/entries';
  import { shown } from '../../state/backtest.svelte';

  const FILLS: Record<string, string> = { 'next-open': 'Next open', close: 'Close (optimistic)' };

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
  /** Each makes the fields anew, without what was refused. */
  let resets = $state(0);
  const isChanged = $derived(Object.keys(shown.settings).length > 0);
  const confirmable = $derived(confirmableCosts(accounting));
  const guessed = $derived(guessedCosts(accounting));

  /** Undefined leaves the setting as the source has it. */
  function enter(key: SettingKey, value: unknown): void {
    if (value === undefined) Reflect.deleteProperty(shown.settings, key);
    else shown.settings[key] = value;
  }

  /** A cost that is emptied is the source's again, and in a basket each member's own. */
  const read = (key: SettingKey, text: string): unknown =>
    key.startsWith('costs.') && text.trim() === '' ? undefined : readSetting(key, text);

  function reset(): void {
    shown.settings = {};
    resets++;
  }

  const datasetCosts = $derived(costsKey(dataset));
  $effect(() => {
    const now = datasetCosts;
    untrack(() => withdrawOutdated(now));
  });

  /** What holds while a field is empty. */
  function placeholderOf(key: SettingKey): string {
    if (key === 'quantity') return 'By capital';
    if (key === 'maxLeverage' && accounting.volTarget) return String(USUAL_LEVERAGE_LIMIT);
    return catalogue.setting(key).control === 'text' ? '0.02 or 2atr' : 'None';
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
    {#each fields as [key, value] (`${resets} ${key}`)}
      {const setting = $derived(catalogue.setting(key))}
      {const own = $derived(!(key in shown.settings) && describeOwnCosts(accounting, key))}
      {const entry = $derived(own ? '' : entryOf(key in shown.settings ? shown.settings[key] : value))}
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
        <input id="{id}{key}" type="checkbox" bind:checked={() => entry === 'true', (isOn) => enter(key, isOn)} />
      {:else}
        <LiveEntry
          id="{id}{key}"
          class="figure"
          placeholder={own || (value === null ? placeholderOf(key) : '')}
          remark="It is still {own ? 'each member’s own' : entry || 'not set'}."
          text={entry}
          read={(text) => read(key, text)}
          bind:value={() => shown.settings[key], (entered) => enter(key, entered)}
        />
      {/if}
    {/each}
    <p class="muted">
      Type a rate as 0.001, 0.1% or 10bp.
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
      {#if confirmable.length > 0}<button
          class="button"
          onclick={() => confirmOnBacktest(dataset, accounting, confirmable)}
        >
          Confirm costs
        </button>{/if}
      <button class="button push" disabled={!isChanged} onclick={reset}> Reset </button>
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
  .fields :global(.refusal),
  .notice {
    grid-column: 1 / -1;
  }
  /* Under so many fields it would be out of sight. */
  .notice:has(:global(*)) {
    order: -1;
  }
</style>
