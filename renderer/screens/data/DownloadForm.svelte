<!-- @component Asks for bars by symbol. The job then shows on the Data screen. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { fitName } from '../../../src/contract/names';
  import type { Input } from '../../../src/contract/operations';
  import { feedsOf, sourceName, SOURCES } from '../../../src/contract/sources';
  import { counted, grouped, listed } from '../../../src/presentation/format';
  import Dialog from '../../controls/Dialog.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import Field from './Field.svelte';

  /** `earlier` is a request that failed, to be changed. */
  let { earlier, onclose }: { earlier: Partial<Input<'download'>>; onclose: () => void } = $props();

  function nameFor({ source, symbols = [], interval }: typeof earlier): string {
    if (symbols.length === 0) return '';
    const stem = symbols[0].replace(/:.*/, '-perp').replace(/[^\p{L}\p{N}.-]/gu, '');
    return fitName(`${source}-${stem.toLowerCase()}`, `${symbols.length > 1 ? '-basket' : ''}-${interval}`);
  }

  const start = untrack(() => earlier);
  let source = $state(start.source ?? 'binance');
  let typedSymbols = $state(start.symbols?.join(', ') ?? '');
  let chosenInterval = $state(start.interval ?? '1h');
  let from = $state(start.from ?? '');
  // A name that was only suggested follows the symbols as they are corrected.
  let typedName = $state(start.name === nameFor(start) ? '' : (start.name ?? ''));
  let address = $state(start.address ?? '');
  let replaces = $state(start.force ?? false);

  const { label, examples, intervals, depth } = $derived(SOURCES[source]);
  const symbols = $derived([...new Set(typedSymbols.split(/[\s,;]+/).filter(Boolean))]);
  const interval = $derived(intervals.includes(chosenInterval) ? chosenInterval : intervals[intervals.length - 1]);
  const suggestedName = $derived(nameFor({ source, symbols, interval }));
  const name = $derived(typedName.trim() || suggestedName);
  const occupant = $derived(library.datasets.find((dataset) => dataset.name === name));
  const extendsIt = $derived(occupant !== undefined && !replaces && feedsOf(occupant).length > 0);

  const hint = $derived(
    symbols.length > 1
      ? `A basket of ${counted(symbols.length, 'instrument')}.`
      : `Such as ${listed(examples, Infinity, 'or')}${examples[1].includes(':') ? ' (the perpetual future)' : ''}. Several make a basket.`,
  );

  const work = new Remote<void>();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const [force, optional] = [replaces && occupant !== undefined, (text: string) => text.trim() || undefined];
    void work.load(async () => {
      await jobs.start('download', {
        source,
        symbols,
        interval,
        name,
        force,
        from: optional(from),
        address: optional(address),
      });
      onclose();
    });
  }
</script>

<Dialog title="Download bars" width={520} {onclose}>
  <form class="stack" onsubmit={submit} oninput={() => (work.error = null)}>
    <div class="fields">
      <Field label="Source">
        <select bind:value={source}>
          {#each sourceName.options as one (one)}<option value={one}>{SOURCES[one].label}</option>{/each}
        </select>
      </Field>
      <Field label="Bar length">
        <select bind:value={() => interval, (chosen) => (chosenInterval = chosen)}>
          {#each intervals as one (one)}<option>{one}</option>{/each}
        </select>
      </Field>
      <Field label="From"><input bind:value={from} placeholder="All, or 2024-01-31" /></Field>
    </div>
    <Field label="Symbols" note={hint}><input bind:value={typedSymbols} required spellcheck="false" /></Field>
    <Field label="Name"><input bind:value={typedName} placeholder={suggestedName} /></Field>
    <details open={Boolean(start.address)}>
      <summary class="muted">Another server</summary>
      <div class="server">
        <Field label="Address" note="A mirror or a regional host, to ask in place of {label}'s own.">
          <input bind:value={address} placeholder="https://" spellcheck="false" />
        </Field>
      </div>
    </details>
    {#if depth}<Notice tone="info">{label} serves only its latest {grouped(depth)} bars of each length.</Notice>{/if}
    {#if occupant}
      <Notice tone={replaces ? 'warning' : 'info'}>
        {#if replaces}This replaces the bars of {name}. Undo brings them back.
        {:else if extendsIt}{name} is here already, and gains only what is new.
        {:else}{name} is here already. Choose another name, or replace it.{/if}
        {#snippet action()}<label class="row">
            <input type="checkbox" bind:checked={replaces} /> Replace
          </label>{/snippet}
      </Notice>
    {/if}
    {#if work.error}<Notice tone="error">{work.error}</Notice>{/if}
    <div class="row">
      <span class="muted small">This uses the network. It needs no account.</span>
      <button class="button primary push" disabled={work.pending || (occupant && !replaces && !extendsIt)}>
        Download
      </button>
    </div>
  </form>
</Dialog>

<style>
  .fields {
    display: grid;
    grid-template-columns: 3fr 2fr 3fr;
    gap: 12px;
  }
  .server {
    padding-top: 8px;
  }
</style>
