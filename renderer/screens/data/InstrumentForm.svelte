<script lang="ts">
  import { untrack } from 'svelte';
  import { memberOf } from '../../../src/contract/baskets';
  import type { Dataset } from '../../../src/contract/datasets';
  import { type Instrument, type InstrumentPreset, presetFor, withStatedCosts } from '../../../src/contract/instrument';
  import { hasTickVolume, quoteColumnsOf, sideOfBars } from '../../../src/contract/quotes';
  import { COST_NAMES } from '../../../src/contract/results';
  import { COMMON_SETTINGS } from '../../../src/contract/settings';
  import { isDaily } from '../../../src/contract/trading-dates';
  import { costMark, describeAftermath } from '../../../src/presentation/datasets';
  import { INSTRUMENT_LABELS } from '../../../src/presentation/labels';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { subjectOf } from './subject';
  import Field from './Field.svelte';
  import ZoneInput from './ZoneInput.svelte';

  let {
    dataset,
    basket,
  }: { dataset: Dataset & { class?: string }; /** The name of the basket that it is a member of. */ basket?: string } =
    $props();

  const SIDES = { mid: 'Trades or mids', bid: 'Bids', ask: 'Asks' };

  const volumeOf = (instrument: Instrument) =>
    (hasTickVolume({ ...dataset, instrument }) ? 'ticks' : 'units') as 'ticks' | 'units';

  function fieldsOf(instrument: Instrument) {
    const { hours, flatByClose = false, costs, zone, currency, multiplier, dayEnd, daysPerYear } = instrument;
    const texts = Object.fromEntries(COST_NAMES.map((cost) => [cost, String(costs[cost] ?? '')]));
    const plain = {
      zone,
      currency,
      multiplier,
      lot: instrument.lot ?? null,
      rollsPerYear: instrument.rollsPerYear ?? null,
      dayEnd,
      daysPerYear,
    };
    const quotes = { side: sideOfBars({ ...dataset, instrument }), quotes: !instrument.ignoresQuotes };
    return {
      ...plain,
      ...quotes,
      volume: volumeOf(instrument),
      hours: hours ? `${hours.open}-${hours.close}` : '',
      flatByClose,
      costs: texts,
    };
  }

  let fields = $state(untrack(() => fieldsOf(dataset.instrument)));
  let preset = $state<InstrumentPreset>();
  let group = $state(untrack(() => dataset.class ?? ''));
  let confirmCosts = $state(false);
  let simulated = $state(untrack(() => dataset.simulated));
  /** What the fields were filled from. */
  const start = $derived(preset ? presetFor(preset, dataset) : dataset.instrument);
  /** Only a cost that the user has typed is stated; the rest stay as they came. */
  const typed = $derived(COST_NAMES.filter((cost) => fields.costs[cost].trim() !== String(start.costs[cost] ?? '')));
  const valueOf = (text: string) => (text.trim() ? Number(text) : undefined);
  const stated = $derived(
    withStatedCosts(start, Object.fromEntries(typed.map((cost) => [cost, valueOf(fields.costs[cost])]))),
  );
  const isChanged = $derived(
    confirmCosts ||
      group.trim() !== (dataset.class ?? '') ||
      simulated !== dataset.simulated ||
      JSON.stringify(fields) !== JSON.stringify(fieldsOf(dataset.instrument)),
  );
  const quoteColumns = $derived(quoteColumnsOf({ ...dataset, instrument: { ...start, ignoresQuotes: false } }).names);
  const saving = new Remote<string>();

  function takePreset({ currentTarget: menu }: { currentTarget: HTMLSelectElement }): void {
    const texts = typed.map((cost) => [cost, fields.costs[cost]]);
    preset = menu.value as InstrumentPreset;
    fields = fieldsOf(start);
    Object.assign(fields.costs, Object.fromEntries(texts));
    menu.value = '';
  }

  async function save(): Promise<string> {
    const { hours, flatByClose, costs, side, quotes, volume, ...rest } = fields;
    const edited = await query('editDataset', {
      ...rest,
      ...subjectOf(dataset, basket),
      class: basket && group.trim(),
      rollsPerYear: rest.rollsPerYear ?? 0,
      lot: rest.lot ?? 0,
      hours: hours.replaceAll(' ', '') || 'none',
      flatByClose: flatByClose ? 'yes' : 'no',
      side: side === sideOfBars(dataset) ? undefined : side,
      quotes: quotes ? 'yes' : 'no',
      volume: volume === volumeOf(start) ? undefined : volume,
      instrument: preset,
      confirmCosts,
      simulated: simulated ? 'yes' : 'no',
      cost: typed.map((cost) => `${cost}=${costs[cost].trim()}`),
    });
    await library.refresh();
    [fields, preset, confirmCosts] = [
      fieldsOf((basket ? memberOf(edited, dataset.name) : edited).instrument),
      undefined,
      false,
    ];
    return describeAftermath('edit', edited);
  }
</script>

<form
  class="stack"
  aria-label="Instrument"
  onsubmit={(event) => {
    event.preventDefault();
    void saving.load(save);
  }}
>
  <div class="row">
    <h3>Instrument</h3>
    <select class="push" aria-label="Preset" onchange={takePreset}>
      <option value="" hidden>Fill from a preset…</option>
      {#each Object.entries(INSTRUMENT_LABELS) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
    <button class={['button', isChanged && 'primary']} disabled={!isChanged || saving.pending}>Save</button>
  </div>
  {#if saving.error}<Notice tone="error">{saving.error}</Notice>
  {:else if saving.value}<p class="muted small" role="status">{saving.value}</p>{/if}
  <div class="fields">
    <div class="wide"><Field label="Time zone"><ZoneInput bind:value={fields.zone} /></Field></div>
    <Field label="Day ends at"><input bind:value={fields.dayEnd} placeholder="HH:MM" /></Field>
    {#if basket}<Field label="Class"><input bind:value={group} placeholder="None" /></Field>{/if}
    <Field label="Currency"><input bind:value={fields.currency} /></Field>
    <Field label="Multiplier"><input type="number" step="any" required bind:value={fields.multiplier} /></Field>
    <Field label="Lot">
      <input
        type="number"
        step="any"
        min="0"
        placeholder="Any size"
        title="Positions are whole multiples of this many units"
        bind:value={fields.lot}
      />
    </Field>
    <Field label="Days a year"><input type="number" step="any" required bind:value={fields.daysPerYear} /></Field>
    {#if basket || dataset.instrument.rollsPerYear}
      <Field label="Rolls a year">
        <input
          type="number"
          step="any"
          min="0"
          placeholder="None"
          title="For a continuous future: a position pays this many round trips a year"
          bind:value={fields.rollsPerYear}
        />
      </Field>
    {/if}
    <Field label="Prices are">
      <select bind:value={fields.side}>
        {#each Object.entries(SIDES) as [value, label] (value)}<option {value}>{label}</option>{/each}
      </select>
    </Field>
    {#if !isDaily(dataset)}
      <Field label="Trading hours">
        <input bind:value={fields.hours} placeholder="All hours" title="Such as 09:30-16:00" />
      </Field>
      <label class="row switch">
        <input type="checkbox" bind:checked={fields.flatByClose} /> Flat by the close
      </label>
    {/if}
    {#each COST_NAMES as cost (cost)}
      {const { label, help, default: assumed } = COMMON_SETTINGS[`costs.${cost}`]}
      <Field {label} note={costMark(stated, cost)}>
        <input
          bind:value={fields.costs[cost]}
          inputmode="decimal"
          title={help}
          placeholder={assumed ? `${assumed} assumed` : '0'}
        />
      </Field>
    {/each}
    {#if dataset.last.volume !== null}
      <Field label="Volume counts">
        <select bind:value={fields.volume}>
          <option value="units">Units</option>
          <option value="ticks">Ticks, or other</option>
        </select>
      </Field>
    {/if}
  </div>
  {#if quoteColumns.length > 0}
    <label class="row">
      <input type="checkbox" bind:checked={fields.quotes} /> Charge the spread in {quoteColumns.join(', ')}
    </label>
  {/if}
  {#if stated.assumed}
    <label class="row">
      <input type="checkbox" bind:checked={confirmCosts} /> Confirm the assumed costs as my own
    </label>
  {/if}
  {#if !basket}<label class="row"><input type="checkbox" bind:checked={simulated} /> Simulated prices</label>{/if}
  <p class="muted small">Rates are fractions: 0.001 is 0.1%. Carry is for a year. The spread is in price units.</p>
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
