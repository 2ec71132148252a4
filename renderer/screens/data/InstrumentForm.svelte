<!-- @component A dataset's instrument, under whatever has been entered and not yet saved. -->
<script lang="ts">
  import type { Dataset } from '../../../src/contract/datasets';
  import { formatHours } from '../../../src/contract/hours';
  import { type InstrumentPreset, presetFor, withStatedCosts } from '../../../src/contract/instrument';
  import { hasTickVolume, quoteColumnsOf, sideOfBars } from '../../../src/contract/quotes';
  import { COST_NAMES } from '../../../src/contract/results';
  import { COMMON_SETTINGS } from '../../../src/contract/settings';
  import { isDaily } from '../../../src/contract/trading-dates';
  import { costMark, describeAftermath } from '../../../src/presentation/datasets';
  import { INSTRUMENT_LABELS } from '../../../src/presentation/labels';
  import Entry, { type EntryProps } from '../../controls/Entry.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { entryOf, refusalOf } from '../../state/entries';
  import {
    hasChanges,
    type InstrumentEdit,
    instrumentEdits,
    readCost,
    TEXT_FIELDS,
    type TextKey,
  } from '../../state/instrument-edits.svelte';
  import { Remote } from '../../state/remote.svelte';
  import Field from './Field.svelte';
  import Rezone from './Rezone.svelte';
  import { subjectOf } from './subject';
  import ZoneList from './ZoneList.svelte';

  let {
    dataset,
    basket,
  }: { dataset: Dataset & { class?: string }; /** The name of the basket that it is a member of. */ basket?: string } =
    $props();

  const SIDES = { mid: 'Trades or mids', bid: 'Bids', ask: 'Asks' };
  type Choices = InstrumentEdit['choices'];

  const id = $props.id();
  const subject = $derived(subjectOf(dataset, basket));
  const edit = $derived(instrumentEdits.of(subject) ?? { subject, texts: {}, choices: {} });
  $effect(() => {
    instrumentEdits.inView = subject;
    return () => (instrumentEdits.inView = undefined);
  });

  /** What the entries lie over. */
  const start = $derived(edit.choices.instrument ? presetFor(edit.choices.instrument, dataset) : dataset.instrument);
  const startTexts: Partial<Record<TextKey, unknown>> = $derived({
    ...start,
    ...start.costs,
    class: dataset.class,
    hours: start.hours && formatHours(start.hours),
  });
  const startChoices: Choices = $derived({
    flatByClose: start.flatByClose ? 'yes' : 'no',
    side: sideOfBars({ ...dataset, instrument: start }),
    quotes: start.ignoresQuotes ? 'no' : 'yes',
    volume: hasTickVolume({ ...dataset, instrument: start }) ? 'ticks' : 'units',
    simulated: dataset.simulated ? 'yes' : 'no',
    confirmCosts: false,
  });
  const chosen = $derived({ ...startChoices, ...edit.choices });

  function type(key: TextKey, text: string): void {
    const { texts } = instrumentEdits.open(subject);
    if (text === entryOf(startTexts[key])) Reflect.deleteProperty(texts, key);
    else texts[key] = text;
  }

  function choose<Key extends keyof Choices>(key: Key, choice: Choices[Key]): void {
    const { choices } = instrumentEdits.open(subject);
    if (choice === startChoices[key]) Reflect.deleteProperty(choices, key);
    else choices[key] = choice;
  }

  function takePreset({ currentTarget: menu }: { currentTarget: HTMLSelectElement }): void {
    choose('instrument', menu.value as InstrumentPreset);
    menu.value = '';
  }

  /** Only a cost that the user has typed is stated; the rest stay as they came. */
  const stated = $derived.by(() => {
    const typed = COST_NAMES.flatMap((cost) => {
      const text = edit.texts[cost];
      return text === undefined
        ? []
        : [[cost, refusalOf(() => readCost(cost, text)) ? undefined : readCost(cost, text)]];
    });
    return withStatedCosts(start, Object.fromEntries(typed));
  });
  const isChanged = $derived(hasChanges(edit));
  const quoteColumns = $derived(quoteColumnsOf({ ...dataset, instrument: { ...start, ignoresQuotes: false } }).names);
  const saving = new Remote<string>();

  function save(event: SubmitEvent): void {
    event.preventDefault();
    void saving.load(async () => describeAftermath('edit', await instrumentEdits.save(subject)));
  }
</script>

{#snippet field(key: TextKey, attributes: EntryProps = {}, note?: string)}
  <Field label={TEXT_FIELDS[key].label} {note}>
    <Entry
      {...attributes}
      read={(text) => key in edit.texts && TEXT_FIELDS[key].read(text)}
      bind:text={() => edit.texts[key] ?? entryOf(startTexts[key]), (text) => type(key, text)}
    />
  </Field>
{/snippet}

{#snippet toggle(key: 'flatByClose' | 'quotes' | 'simulated', label: string)}
  <label class="row switch">
    <input type="checkbox" bind:checked={() => chosen[key] === 'yes', (isOn) => choose(key, isOn ? 'yes' : 'no')} />
    {label}
  </label>
{/snippet}

<form class="stack" aria-label="Instrument" onsubmit={save} oninput={() => (saving.error = null)}>
  <div class="row">
    <h3>Instrument</h3>
    <select class="push" aria-label="Preset" onchange={takePreset}>
      <option value="" hidden>Fill from a preset…</option>
      {#each Object.entries(INSTRUMENT_LABELS) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
    {#if isChanged}
      <button type="button" class="button quiet" onclick={() => instrumentEdits.discard(subject)}>Discard</button>
    {/if}
    <button class={['button', isChanged && 'primary']} disabled={!isChanged || saving.pending}>Save</button>
  </div>
  {#if saving.error}<Notice tone="error">{saving.error}</Notice>
  {:else if saving.value}<p class="muted small" role="status">{saving.value}</p>{/if}
  <Rezone {dataset} {basket} />
  <div class="fields">
    <div class="wide">
      {@render field('zone', {
        list: id,
        title: 'The clock of the trading hours and the end of the day. It moves no bar',
      })}
    </div>
    {@render field('dayEnd', { placeholder: '17:00' })}
    {#if basket}{@render field('class', { placeholder: 'None' })}{/if}
    {@render field('currency')}
    {@render field('multiplier')}
    {@render field('lot', { placeholder: 'Any size', title: 'Positions are whole multiples of this many units' })}
    {@render field('daysPerYear')}
    {#if basket || dataset.instrument.rollsPerYear}
      {@render field('rollsPerYear', {
        placeholder: 'None',
        title: 'For a continuous future: a position pays this many round trips a year',
      })}
    {/if}
    <Field label="Prices are">
      <select bind:value={() => chosen.side, (side) => choose('side', side)}>
        {#each Object.entries(SIDES) as [value, label] (value)}<option {value}>{label}</option>{/each}
      </select>
    </Field>
    {#if !isDaily(dataset)}
      <div class="wide">
        {@render field('hours', { placeholder: 'All hours', title: 'Such as 9:30-16:00, or 9:00-11:30, 12:30-15:30' })}
      </div>
      {@render toggle('flatByClose', 'Flat by the close')}
    {/if}
    {#each COST_NAMES as cost (cost)}
      {const { help, default: assumed } = COMMON_SETTINGS[`costs.${cost}`]}
      {@render field(cost, { title: help, placeholder: assumed ? `${assumed} assumed` : '0' }, costMark(stated, cost))}
    {/each}
    {#if dataset.last.volume !== null}
      <Field label="Volume counts">
        <select bind:value={() => chosen.volume, (volume) => choose('volume', volume)}>
          <option value="units">Units</option>
          <option value="ticks">Ticks, or other</option>
        </select>
      </Field>
    {/if}
  </div>
  {#if quoteColumns.length > 0}{@render toggle('quotes', `Charge the spread in ${quoteColumns.join(', ')}`)}{/if}
  {#if stated.assumed}
    <label class="row">
      <input type="checkbox" bind:checked={() => chosen.confirmCosts, (isOn) => choose('confirmCosts', isOn)} />
      Confirm the assumed costs as my own
    </label>
  {/if}
  {#if !basket}{@render toggle('simulated', 'Simulated prices')}{/if}
  <p class="muted small">Type a rate as 0.001, 0.1% or 10bp. Carry is for a year. The spread is in price units.</p>
  <ZoneList {id} />
</form>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(128px, 45%), 1fr));
    gap: 10px 8px;
  }
  .wide {
    grid-column: span 2;
  }
  .switch {
    grid-column: 1 / -1;
  }
  select.push {
    width: auto;
  }
</style>
