<!-- @component A list of named things, sortable by any column. Only the rows in sight are drawn. -->
<script lang="ts" module>
  import type { SortKey } from '../state/listing';

  export interface Column<Row> {
    key: string;
    label: string;
    /** In pixels. */
    width: number;
    title?: string;
    /** A column without it cannot be sorted by. */
    sortKey?: (row: Row) => SortKey;
    /** What its cells say, unless the table's `cell` draws them. */
    text?: (row: Row) => string | undefined;
    /** Words stand to the left and sort from A. Figures stand to the right and sort from the largest. */
    isWords?: boolean;
    /** It is left out of a table that is narrower than this. */
    from?: number;
  }
</script>

<script lang="ts" generics="Row extends { name: string }">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { type Snippet, tick, untrack } from 'svelte';
  import { VList } from 'virtua/svelte';
  import { type Listing, sortedBy } from '../state/listing';
  import Empty from './Empty.svelte';
  import Name from './Name.svelte';

  /** With less room than this beside the columns, a name takes a line of its own. */
  const NAME_PIXELS = 220;
  const [GAP_PIXELS, FRAME_PIXELS] = [8, 38];

  interface Props {
    label: string;
    /** The heading of the names. */
    noun: string;
    /** Those that the listing's search has found. */
    rows: Row[];
    columns: Column<Row>[];
    listing: Listing;
    selected?: Row;
    onselect: (row: Row) => void;
    /** On a double click. */
    onopen?: (row: Row) => void;
    /** Where names may repeat. */
    keyOf?: (row: Row) => string | number;
    /** Said over the columns. */
    caption?: string;
    cell?: Snippet<[Row, string]>;
    /** Before the name, after it, and under it. */
    lead?: Snippet<[Row]>;
    badges?: Snippet<[Row]>;
    about?: Snippet<[Row]>;
  }
  let { label, noun, rows, columns, listing = $bindable(), selected, onselect, onopen, ...parts }: Props = $props();
  const { keyOf = ({ name }: Row) => name, caption, cell, lead, badges, about } = $derived(parts);

  let list = $state<VList<Row>>();
  let table = $state<HTMLElement>();
  let width = $state(innerWidth);

  const names: Column<Row> = $derived({
    key: 'name',
    label: noun,
    width: 0,
    sortKey: ({ name }) => name,
    isWords: true,
  });
  const shown = $derived(columns.filter(({ from = 0 }) => width >= from));
  const isStacked = $derived(
    shown.reduce((left, column) => left - column.width - GAP_PIXELS, width - FRAME_PIXELS) < NAME_PIXELS,
  );
  const sorted = $derived.by(() => {
    const sortKey = [names, ...columns].find(({ key }) => key === listing.sortBy)?.sortKey;
    return sortKey ? sortedBy(rows, sortKey, listing.descending) : rows;
  });
  const selectedKey = $derived(selected && keyOf(selected));
  const indexOf = (key?: string | number): number => sorted.findIndex((row) => keyOf(row) === key);

  /** One way, then the other, then back to the order that the rows came in. */
  function sort({ key, isWords = false }: Column<Row>): void {
    if (key !== listing.sortBy) Object.assign(listing, { sortBy: key, descending: !isWords });
    else if (listing.descending !== isWords) listing.descending = isWords;
    else listing.sortBy = null;
    list?.scrollTo(0);
  }

  $effect(() => {
    const [key, rowsShown] = [selectedKey, list];
    untrack(() => rowsShown?.scrollToIndex(Math.max(0, indexOf(key)), { align: 'nearest' }));
  });

  /** The whole row selects, but for the controls in it. */
  const isOnRow = ({ target }: MouseEvent): boolean => !(target as Element).closest('input, .link');

  async function step(event: KeyboardEvent, from: Row): Promise<void> {
    const next = sorted[indexOf(keyOf(from)) + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? NaN)];
    if (!next) return;
    event.preventDefault();
    onselect(next);
    await tick();
    table?.querySelector<HTMLElement>('[aria-current="true"]')?.focus({ preventScroll: true });
  }
</script>

{#if rows.length === 0}
  <Empty title="No {noun.toLowerCase()} matches" detail="Every word of the search must be found.">
    <button class="button" onclick={() => (listing.search = '')}>Clear the search</button>
  </Empty>
{:else}
  <div
    class={['table', { isStacked, hasLead: lead }]}
    role="table"
    aria-label={label}
    aria-rowcount={rows.length + 1}
    style:--columns="minmax(0, 1fr) {shown.map((column) => `${column.width}px`).join(' ')}"
    bind:this={table}
    bind:clientWidth={width}
  >
    {#if caption}<p class="muted small caption" aria-hidden="true">{caption}</p>{/if}
    <div class="line head muted small" role="row">
      {#each [names, ...shown] as column (column.key)}
        {const isSorted = $derived(listing.sortBy === column.key)}
        {const Arrow = $derived(listing.descending ? ArrowDown : ArrowUp)}
        <div
          class={{ words: column.isWords }}
          role="columnheader"
          aria-sort={isSorted ? (listing.descending ? 'descending' : 'ascending') : undefined}
        >
          {#if column.sortKey}
            <button title={column.title} onclick={() => sort(column)}>
              {column.label}{#if isSorted}<Arrow size={12} />{/if}
            </button>
          {:else}
            <span class="spoken">{column.label}</span>
          {/if}
        </div>
      {/each}
    </div>
    <VList bind:this={list} class="rows" role="rowgroup" data={sorted} getKey={keyOf} itemSize={about ? 53 : 34}>
      {#snippet children(row, index)}
        {const isSelected = $derived(keyOf(row) === selectedKey)}
        <!-- The keyboard has the name's button, whose click comes here. -->
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div
          class={['line', { isSelected }]}
          role="row"
          aria-rowindex={index + 2}
          onclick={(event) => isOnRow(event) && onselect(row)}
          ondblclick={(event) => isOnRow(event) && onopen?.(row)}
        >
          <div class="row name" role="rowheader">
            {@render lead?.(row)}
            <button aria-label={row.name} aria-current={isSelected} onkeydown={(event) => step(event, row)}>
              <Name name={row.name} />
            </button>
            {@render badges?.(row)}
          </div>
          {#each shown as { key, text, isWords }, at (key)}
            <div class={['cell', isWords ? 'words truncate' : 'figure']} role="cell" style:grid-column={at + 2}>
              {#if text}<span class="muted small" title={isWords ? text(row) : undefined}>
                  {text(row)}
                </span>{:else}{@render cell?.(row, key)}{/if}
            </div>
          {/each}
          {#if about}<div class="row about muted small" role="cell">{@render about(row)}</div>{/if}
        </div>
      {/snippet}
    </VList>
  </div>
{/if}

<style>
  .table {
    --indent: 0px;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 64px;
  }
  .hasLead {
    --indent: 21px;
  }
  .table :global(.rows) {
    flex: 1 1 0;
  }
  .table :global(.rows),
  .head,
  .caption {
    overflow-x: hidden;
    scrollbar-gutter: stable;
  }
  .caption {
    flex: none;
    margin-bottom: -5px;
    padding: 6px 12px 0 0;
    text-align: right;
  }
  .line {
    position: relative;
    display: grid;
    flex: none;
    grid-template-columns: var(--columns);
    align-items: center;
    gap: 2px 8px;
    padding: 7px 12px 7px 16px;
    border-bottom: 1px solid var(--line);
    text-align: right;
  }
  .words {
    padding-left: 8px;
    text-align: left;
  }
  .line:not(.head) {
    cursor: pointer;
  }
  .line:not(.head):hover,
  .isSelected {
    background: var(--raised);
  }
  .isSelected {
    box-shadow: inset 2px 0 var(--accent);
  }
  .head {
    font-weight: 500;
    white-space: nowrap;
  }
  .head button {
    display: inline-flex;
    align-items: center;
    gap: 2px;
  }
  .head > :first-child {
    padding-left: var(--indent);
  }
  [aria-sort] {
    color: var(--text);
  }
  .name {
    overflow: hidden;
  }
  .name > button {
    min-width: 0;
    font-weight: 500;
    text-align: left;
  }
  .about {
    grid-area: 2 / 1 / auto / -1;
    gap: 4px;
    height: 18px;
    overflow: hidden;
    padding-left: var(--indent);
  }
  .isStacked .name {
    grid-column: 1 / -1;
  }
  .isStacked .cell {
    grid-row: 3;
  }
</style>
