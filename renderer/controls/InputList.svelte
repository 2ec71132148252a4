<!-- @component The setting `features` as a list: ready-made sets, formulas, and the dataset's own columns. -->
<script lang="ts">
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import type { Dataset } from '../../src/contract/datasets';
  import type { Output } from '../../src/contract/operations';
  import { itemsOf } from '../../src/contract/setting-fields';
  import { counted } from '../../src/presentation/format';
  import { query } from '../state/calls';
  import { catalogue } from '../state/catalogue.svelte';
  import { draft } from '../state/draft.svelte';
  import { formulaTerms } from '../state/formulas.svelte';
  import { Remote } from '../state/remote.svelte';
  import Hint from './Hint.svelte';
  import InputRow from './InputRow.svelte';
  import Menu from './Menu.svelte';

  const HELP =
    'What the agent sees at each bar. A formula can read only that bar and earlier ones. Press the down arrow in a field to list the functions. Key: features.';

  let { dataset }: { dataset: Dataset } = $props();

  const terms = formulaTerms(() => dataset.name);
  const setList = new Remote<Output<'listInputSets'>>();
  const version = $derived(`${dataset.name}/${dataset.hash}`);
  $effect(() => {
    void version;
    untrack(() => setList.load(() => query('listInputSets', { dataset: dataset.name })));
  });
  const sets = $derived(setList.value ?? []);

  const presetValue = $derived(String(catalogue.presetValue(draft.preset, 'features')));
  /** A preset that wants order flow trains on prices where there is none. */
  const isLacking = $derived(sets.some(({ name, refusal }) => name === presetValue && refusal));
  const setting = $derived(draft.entries.features ?? (isLacking ? 'ohlcv' : presetValue));
  /** As they were entered. A formula with a bracket missing would swallow the next, if it were read back from the setting. */
  let entered = $state.raw<string[]>([]);
  const items = $derived(entered.join(',') === setting ? entered : itemsOf(setting).filter(Boolean));

  function enter(next: string[]): void {
    entered = next.filter((item, index) => item !== '' && next.indexOf(item) === index);
    draft.entries.features = entered.join(',');
  }
  const replace = (item: string, by: string[]): void => enter(items.flatMap((one) => (one === item ? by : [one])));

  const columns = $derived(terms.current.filter(({ kind }) => kind === 'column'));
  type Column = (typeof columns)[number];
  const names = ({ name, usage }: Column, item: string): boolean => [name, usage, `column:${name}`].includes(item);
  const isTicked = (column: Column): boolean => items.some((item) => item === 'columns' || names(column, item));
  const ticked = $derived(columns.filter(isTicked).length);

  function tickColumn(column: Column, wanted: boolean): void {
    if (wanted) return enter([...items, column.usage]);
    const spelledOut = items.flatMap((item) => (item === 'columns' ? columns.map(({ usage }) => usage) : [item]));
    enter(spelledOut.filter((item) => !names(column, item)));
  }

  const menu = $derived(
    sets
      .filter(({ name, isFormulas, refusal }) => !items.includes(name) && (isFormulas || !refusal))
      .map(({ name, label, help, refusal }) => ({
        label,
        detail: help,
        refusal,
        run: () => enter([...items, name]),
      })),
  );
</script>

<section aria-label="Inputs">
  <div class="row heading small">
    <h2 class="muted small"><Hint text={HELP}>Inputs</Hint></h2>
    <span class="push"></span>
    {#if draft.entries.features !== undefined}
      <button
        type="button"
        class="row link reset"
        aria-label="Reset Inputs"
        onclick={() => Reflect.deleteProperty(draft.entries, 'features')}
      >
        <RotateCcw size={11} /> reset
      </button>
    {/if}
    {#if menu.length > 0}<Menu label="Add a set" look="button quiet" items={menu} />{/if}
  </div>

  <ul>
    {#each setList.value || setList.error ? items : [] as item, index (index)}
      {const set = $derived(sets.find(({ name }) => name === item))}
      {#if set}
        <li>
          <p class="row set" title="{set.name}: {set.members.join(', ')}">
            <span>{set.label}</span>
            <span class={['small truncate', set.refusal ? 'loss' : 'muted']}>
              {set.refusal ?? counted(set.members.length, 'input')}
            </span>
            {#if set.isFormulas && !set.refusal}
              <button
                type="button"
                class="link small push"
                aria-label="Edit the formulas of {set.label}"
                onclick={() => replace(item, set.members)}
              >
                Edit
              </button>
            {/if}
          </p>
          <button
            type="button"
            class="button quiet"
            aria-label="Remove {set.label}"
            title="Remove"
            onclick={() => replace(item, [])}
          >
            <X size={13} />
          </button>
        </li>
      {:else}
        <InputRow
          dataset={dataset.name}
          terms={terms.current}
          label="Input {index + 1}"
          formula={item}
          onchange={(text) => replace(item, itemsOf(text))}
          onremove={() => replace(item, [])}
        />
      {/if}
    {/each}
    <InputRow
      dataset={dataset.name}
      terms={terms.current}
      label="New input"
      onchange={(text) => enter([...items, ...itemsOf(text)])}
    />
  </ul>
  {#if items.length === 0}<p class="loss small">The agent needs an input. Add a set or a formula.</p>{/if}

  {#if columns.length > 0}
    <div class="small" role="group" aria-label="Imported columns">
      <p class="muted">Imported columns: {ticked} of {columns.length} ticked as inputs</p>
      <div class="columns">
        {#each columns as column (column.name)}
          <label class="row">
            <input type="checkbox" bind:checked={() => isTicked(column), (wanted) => tickColumn(column, wanted)} />
            <span class="truncate" title={column.name}>{column.name}</span>
          </label>
        {/each}
      </div>
    </div>
  {/if}
</section>

<style>
  .heading {
    margin: -4px -6px -2px 0;
  }
  .heading :global(.button) {
    height: 24px;
  }
  .reset {
    gap: 3px;
    font-size: 11px;
  }
  ul {
    display: grid;
    gap: 4px;
  }
  ul :global(li) {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 64px 22px;
    align-items: center;
    gap: 0 6px;
  }
  .set {
    grid-column: span 2;
    height: 28px;
    padding: 0 10px;
    border-radius: var(--radius);
    background: var(--hover);
    white-space: nowrap;
  }
  [role='group'] {
    margin-top: 4px;
  }
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(96px, 1fr));
    gap: 3px 8px;
    max-height: 104px;
    margin-top: 4px;
    overflow: auto;
  }
  label {
    gap: 5px;
  }
  input {
    flex: none;
    margin: 0;
  }
</style>
