<script lang="ts" module>
  import { nextFreeName } from '../../../src/contract/names';
  import type { Output, Request } from '../../../src/contract/operations';

  /** What the form opens with: dropped files, or the whole of an import that failed. */
  export type ImportDraft = Partial<Request<'importDataset'>> & { files: string[] };
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import type { ColumnRole, ImportSource } from '../../../src/contract/importing';
  import { counted, fileNameOf } from '../../../src/presentation/format';
  import { DATE_ORDER_LABELS, INSTRUMENT_LABELS } from '../../../src/presentation/labels';
  import EncodingInput from '../../controls/EncodingInput.svelte';
  import LiveEntry from '../../controls/LiveEntry.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { trimmed } from '../../state/entries';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import BasketPreview from './BasketPreview.svelte';
  import Field from './Field.svelte';
  import InstrumentsFile from './InstrumentsFile.svelte';
  import JoinPreview from './JoinPreview.svelte';
  import Preview from './Preview.svelte';
  import ZoneInput from './ZoneInput.svelte';

  let { draft, onclose }: { draft: ImportDraft; onclose: () => void } = $props();
  const {
    files,
    append = false,
    name: givenName,
    column: givenColumns = [],
    simulated = false,
    sameInstrument = false,
    ...given
  } = untrack(() => draft);

  /** Each menu's first choice leaves the matter to the import. */
  const MENUS = {
    instrument: {
      label: 'Instrument',
      choices: [['', 'None'], ...Object.entries(INSTRUMENT_LABELS)],
    },
    stamp: {
      label: 'Times mark',
      choices: [
        ['', 'Automatic'],
        ['open', 'The open'],
        ['close', 'The close'],
      ],
    },
    dateOrder: {
      label: 'Date order',
      choices: [['', 'Automatic'], ...Object.entries(DATE_ORDER_LABELS)],
    },
    decimal: {
      label: 'Decimal mark',
      choices: [
        ['', 'Automatic'],
        ['point', 'Point: 1,234.5'],
        ['comma', 'Comma: 1.234,5'],
        ['32nds', "32nds: 110'210"],
      ],
    },
    night: {
      label: 'Monday’s night',
      choices: [
        ['', 'Automatic'],
        ['friday', 'On Friday'],
        ['sunday', 'On Sunday'],
        ['calendar', 'As dated'],
      ],
    },
  };
  const menus = (Object.keys(MENUS) as (keyof typeof MENUS)[]).filter((key) => !append || key !== 'instrument');

  function suggestName(): string {
    const stem = fileNameOf(files[0]).replace(/(\.[a-z]\w*){1,2}$/i, '');
    const words = stem.match(/[\p{L}\p{N}]+(?:[ _.-][\p{L}\p{N}]+)*/gu) ?? ['data'];
    const taken = library.datasets.map(({ name }) => name);
    return nextFreeName(taken, words.join(' '));
  }

  let name = $state(givenName ?? suggestName());
  const marks = $state({ simulated, sameInstrument });
  let column = $state.raw(givenColumns);
  const options = $state({
    zone: '',
    interval: '',
    symbol: '',
    instrument: '',
    stamp: '',
    dateOrder: '',
    decimal: '',
    night: '',
    encoding: '',
    only: '',
    series: false,
    basket: append && library.datasets.some((one) => one.name === givenName && one.members),
    instruments: '',
    ...given,
  });
  const source = $derived({
    files,
    ...Object.fromEntries(Object.entries(options).filter(([, value]) => value)),
    ...(options.basket ? { series: undefined } : { instruments: undefined }),
    ...(column.length > 0 && { column }),
  } as ImportSource);

  const preview = new Remote<Output<'previewImport'>>();
  /** The member of a basket that the preview reads. */
  let shown = $state<string>();
  const submission = new Remote<void>();

  function refresh(): void {
    const request = { ...source, appendTo: append ? givenName : undefined, shown };
    untrack(() => void preview.load(() => query('previewImport', request)));
  }
  $effect(refresh);

  /** A role that only one column can have is taken from the column that had it. */
  function giveRole(index: number, role: ColumnRole): void {
    const isShared = ['volume', 'extra', 'sum', 'last', 'ignore'].includes(role);
    const kept = column.filter(
      (choice) => !choice.endsWith(`=${index + 1}`) && (isShared || !choice.startsWith(`${role}=`)),
    );
    column = [...kept, `${role}=${index + 1}`];
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void submission.load(() => jobs.start('importDataset', { ...source, ...marks, name, append }).then(onclose));
  }
</script>

<form aria-label="Import" onsubmit={submit}>
  <div class="stack options">
    <h2 title={files.join('\n')}>{files.length === 1 ? fileNameOf(files[0]) : counted(files.length, 'file')}</h2>
    <Field label={append ? 'Append to' : 'Name'}><input bind:value={name} readonly={append} required /></Field>
    {#if !append}
      <label
        class="row"
        title="Many instruments that one agent trades as a portfolio: files named by symbol, a long file with a symbol column, or a wide file of closes"
      >
        <input type="checkbox" bind:checked={options.basket} /> Basket
        <span class="muted small">of several symbols</span>
      </label>
    {/if}
    {#if options.basket}<InstrumentsFile bind:file={options.instruments} />{/if}
    <Field label="Time zone">
      <ZoneInput
        bind:value={options.zone}
        placeholder={append ? 'As before' : options.instrument ? "The instrument's" : 'UTC, unless the file says'}
      />
    </Field>
    <Field label="Interval">
      <LiveEntry
        bind:value={options.interval}
        text={options.interval}
        read={trimmed}
        placeholder="As in the file, or 5m, 1h, 1d"
      />
    </Field>
    <div class="menus">
      {#each menus as key (key)}
        <Field label={MENUS[key].label}>
          <select bind:value={options[key]}>
            {#each MENUS[key].choices as [value, label] (value)}<option {value}>{label}</option>{/each}
          </select>
        </Field>
      {/each}
    </div>
    <Field label="Encoding"><EncodingInput bind:value={options.encoding} found={preview.value?.encoding} /></Field>
    <Field label="Symbol">
      <LiveEntry
        bind:value={options.symbol}
        text={options.symbol}
        read={trimmed}
        placeholder="If the file holds several"
      />
    </Field>
    <Field label="Only rows with">
      <LiveEntry
        bind:value={options.only}
        text={options.only}
        read={trimmed}
        placeholder="A column’s value, as Series=EQ"
      />
    </Field>
    {#if append}
      <label class="row" title="Append though the symbol, price or volatility differs, as after a split or a long gap">
        <input type="checkbox" bind:checked={marks.sameInstrument} /> Same instrument
      </label>
    {:else}
      <label class="row" title="The prices are not those of a real market, and every result on them says so">
        <input type="checkbox" bind:checked={marks.simulated} /> Simulated prices
      </label>
      {#if !options.basket}
        <label
          class="row"
          title="A series such as funding rates, which may be zero or less. Formulas join it with of()"
        >
          <input type="checkbox" bind:checked={options.series} /> Values, not prices
        </label>
      {/if}
    {/if}
    <div class="stack foot">
      {#if submission.error}<Notice tone="error">{submission.error}</Notice>{/if}
      <div class="row">
        <button class="button primary" disabled={submission.pending}>{append ? 'Append' : 'Import'}</button>
        <button class="button" type="button" onclick={onclose}>Cancel</button>
        {#if column.length > 0}<button class="link push small" type="button" onclick={() => (column = [])}>
            Reset columns
          </button>{/if}
      </div>
    </div>
  </div>
  <div class="stack preview" aria-busy={preview.pending}>
    <Loaded remote={preview} what="the first rows" retry={refresh}>
      {#snippet children(value)}
        {#if value.basket}<BasketPreview basket={value.basket} onshow={(symbol) => (shown = symbol)} />{/if}
        {#if append && value.read}<JoinPreview
            request={{ ...source, name, sameInstrument: marks.sameInstrument, shown }}
          />{/if}
        <Preview preview={value} onrole={giveRole} />{/snippet}
    </Loaded>
  </div>
</form>

<style>
  form {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / 280px minmax(0, 1fr);
    min-height: 0;
  }
  form > div {
    padding: 16px;
    overflow: auto;
  }
  .options {
    padding-bottom: 0;
    border-right: 1px solid var(--line);
    scroll-padding-bottom: 56px;
  }
  /* It stays in sight in a low window. */
  .foot {
    position: sticky;
    bottom: 0;
    padding: 8px 0 12px;
    background: var(--surface);
  }
  .menus {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 10px 8px;
  }
  /* An odd one out takes the first row. */
  .menus > :global(:first-child:nth-last-child(odd)) {
    grid-column: span 2;
  }
  h2 {
    overflow-wrap: anywhere;
  }
  .preview {
    gap: 20px;
  }
  .preview[aria-busy='true'] {
    opacity: 0.6;
    transition: opacity 0.1s 0.2s;
  }
</style>
