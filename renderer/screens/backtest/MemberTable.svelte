<!-- @component What each member or class of a portfolio contributed, over a row that they add up to. -->
<script lang="ts">
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';
  import type { Contribution } from '../../../src/contract/contributions';
  import type { Output } from '../../../src/contract/operations';
  import { CONTRIBUTION_COLUMNS, CONTRIBUTION_FIGURES } from '../../../src/presentation/contributions';
  import { counted } from '../../../src/presentation/format';
  import { toneOf } from '../../../src/presentation/metrics';
  import type { Session } from './session.svelte';
  import WeightStrip from './WeightStrip.svelte';

  const ROW_PIXELS = 22;
  const STEPS: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: 10,
    PageUp: -10,
    End: Infinity,
    Home: -Infinity,
  };

  interface Props {
    session: Session;
    figures: Output<'listContributions'>;
    by: 'member' | 'class';
    onchoose: (name: string) => void;
  }
  let { session, figures, by, onchoose }: Props = $props();
  const id = $props.id();

  type Row = Contribution & { name: string; about: string };
  type Column = 'name' | 'about' | keyof Contribution;
  let order = $state<{ column: Column; descending: boolean }>({ column: 'netProfit', descending: true });

  const ofClass = $derived(by === 'member' ? session.class : undefined);
  const rows = $derived.by((): Row[] => {
    const { column, descending } = order;
    const all =
      by === 'class'
        ? figures.classes.map((own) => ({ ...own, name: own.class, about: counted(own.members, 'member') }))
        : figures.members
            .filter((own) => ofClass === undefined || own.class === ofClass)
            .map((own) => ({ ...own, name: own.symbol, about: own.class ?? '' }));
    const compare = (a: Row, b: Row): number =>
      column === 'name' || column === 'about'
        ? a[column].localeCompare(b[column], 'en', { numeric: true })
        : a[column] - b[column];
    return all.sort((a, b) => (descending ? compare(b, a) : compare(a, b)));
  });
  const total = $derived(ofClass === undefined ? figures.total : figures.classes.find((own) => own.class === ofClass));
  const history = $derived(new Map(by === 'member' ? figures.history : []));
  const [lowest, highest] = $derived(
    [Math.min, Math.max].map((end) => end(0, ...rows.map(({ netProfit }) => netProfit))),
  );
  const across = (profit: number): number => (100 * profit) / (highest - lowest || 1);

  const headings: [Column, string, string?][] = $derived([
    ['name', by === 'class' ? 'Class' : 'Symbol'],
    ['about', by === 'class' ? 'Members' : 'Class'],
    ...CONTRIBUTION_FIGURES.map((name): [Column, string, string] => [
      name,
      CONTRIBUTION_COLUMNS[name].label,
      CONTRIBUTION_COLUMNS[name].definition,
    ]),
  ]);

  let list = $state<VirtualizerHandle>();
  let current = $state<string | null>(null);
  const place = $derived(rows.findIndex(({ name }) => name === current));

  function sortBy(column: Column): void {
    order = {
      column,
      descending: order.column === column ? !order.descending : column !== 'name' && column !== 'about',
    };
    list?.scrollToIndex(0);
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.target instanceof HTMLButtonElement || rows.length === 0) return;
    if (event.key === 'Enter' && place >= 0) return onchoose(rows[place].name);
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(rows.length - 1, place + STEPS[event.key]));
    current = rows[next].name;
    list?.scrollToIndex(next, { align: 'nearest' });
  }
</script>

{#snippet cells(row: Contribution, hasBar: boolean)}
  {#each CONTRIBUTION_FIGURES as name (name)}
    {const text = $derived(CONTRIBUTION_COLUMNS[name].format(row[name]))}
    {#if name === 'netProfit'}
      {const tone = $derived(toneOf(row.netProfit, session.isSuspect))}
      <span role="gridcell" class={['profit', tone]}>
        <span class="track">
          {#if hasBar}
            <i
              style:margin-left="{across(Math.min(0, row.netProfit) - lowest)}%"
              style:width="{across(Math.abs(row.netProfit))}%"
            ></i>
          {/if}
        </span>
        {text}
      </span>
    {:else}
      <span role="gridcell" class={{ muted: name === 'costs' }}>{text}</span>
    {/if}
  {/each}
{/snippet}

<div
  class={['grid figure', by]}
  role="grid"
  tabindex="0"
  aria-label={by === 'class' ? 'Classes' : 'Members'}
  aria-rowcount={rows.length + 2}
  aria-activedescendant={place < 0 ? undefined : `${id}-${place}`}
  {onkeydown}
>
  <div class="line head muted" role="row" aria-rowindex="1">
    {#each headings as [column, label, definition] (column)}
      {const sorted = $derived(order.column !== column ? null : order.descending ? 'descending' : 'ascending')}
      <span role="columnheader" aria-sort={sorted}>
        <button title={definition} onclick={() => sortBy(column)}>
          {label}{#if sorted}<span aria-hidden="true">{sorted === 'ascending' ? ' ↑' : ' ↓'}</span>{/if}
        </button>
      </span>
    {/each}
    {#if by === 'member'}
      <span role="columnheader" title="Long is above the line and short below. Each row has its own scale.">
        Weight over time
      </span>
    {/if}
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="rows" role="rowgroup" tabindex="0">
    <Virtualizer bind:this={list} data={rows} itemSize={ROW_PIXELS} keepMounted={place < 0 ? [] : [place]}>
      {#snippet children(row, index)}
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div
          class="line"
          role="row"
          id="{id}-{index}"
          aria-rowindex={index + 2}
          aria-selected={index === place}
          onclick={() => onchoose((current = row.name))}
        >
          <span role="rowheader" class="link">{row.name}</span>
          <span role="gridcell" class="muted">{row.about}</span>
          {@render cells(row, true)}
          {#if by === 'member'}<span role="gridcell"><WeightStrip weights={history.get(row.name) ?? []} /></span>{/if}
        </div>
      {/snippet}
    </Virtualizer>
  </div>
  {#if total}
    <div class="line foot" role="row" aria-rowindex={rows.length + 2}>
      <span role="rowheader">{ofClass ?? 'Portfolio'}</span>
      <span role="gridcell" class="muted">
        {counted(by === 'class' ? figures.members.length : rows.length, 'member')}
      </span>
      {@render cells(total, false)}
    </div>
  {/if}
</div>

<style>
  .grid {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    font-size: 12px;
  }
  .rows {
    flex: 1;
    overflow: hidden scroll;
  }
  .line {
    display: grid;
    grid-template-columns: minmax(84px, 1.1fr) minmax(84px, 1fr) minmax(130px, 2.4fr) 1fr 0.7fr repeat(
        3,
        minmax(84px, 1fr)
      );
    align-items: center;
    gap: 10px;
    height: 22px;
    padding: 0 12px 0 16px;
    text-align: right;
  }
  .member .line {
    grid-auto-columns: 2fr;
    grid-auto-flow: column;
  }
  .member .foot::after {
    content: '';
  }
  .line > * {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .line > :nth-child(-n + 2) {
    text-align: left;
  }
  .head,
  .foot {
    flex: none;
    height: 24px;
    overflow: hidden;
    font-weight: 500;
    scrollbar-gutter: stable;
  }
  .head {
    border-bottom: 1px solid var(--line);
  }
  .foot {
    border-top: 1px solid var(--line);
    font-weight: 600;
  }
  .head :is([aria-sort], button:hover) {
    color: var(--text);
  }
  .rows .line:hover {
    background: var(--raised);
    cursor: pointer;
  }
  .rows .line[aria-selected='true'] {
    background: var(--hover);
    box-shadow: inset 2px 0 var(--accent);
  }
  .profit {
    display: grid;
    grid-template-columns: 1fr minmax(84px, auto);
    align-items: center;
  }
  i {
    display: block;
    height: 8px;
    background: currentColor;
    opacity: 0.55;
  }
</style>
