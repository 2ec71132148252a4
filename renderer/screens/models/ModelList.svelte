<!-- @component The models, sortable by any column. Only the rows in sight are drawn. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { tick, untrack } from 'svelte';
  import { VList } from 'virtua/svelte';
  import type { MetricName } from '../../../src/contract/metrics';
  import type { Model } from '../../../src/contract/models';
  import { METRICS } from '../../../src/presentation/metrics';
  import { describeAccount } from '../../../src/presentation/results';
  import { formatInZone } from '../../../src/presentation/times';
  import Badge from '../../controls/Badge.svelte';
  import Figure from '../../controls/Figure.svelte';
  import ModelBadges from '../../controls/ModelBadges.svelte';
  import { go } from '../../state/place.svelte';
  import { preferences } from '../../state/preferences.svelte';
  import { listing } from './actions.svelte';

  const FIGURES = { totalReturn: 'Return', sharpe: 'Sharpe', maxDrawdown: 'Max drawdown', trades: 'Trades' };
  const COLUMNS = { name: 'Model', ...FIGURES, createdAt: 'Saved' };
  const byWords = new Intl.Collator('en', { numeric: true }).compare;

  let { models, selected }: { models: Model[]; selected?: string } = $props();
  let list = $state<VList<Model>>();
  let table: HTMLElement;

  /** A model that lacks the figure comes last either way. */
  function compare(a: Model, b: Model): number {
    const { sortBy, descending } = listing;
    const sign = descending ? -1 : 1;
    if (sortBy === 'name' || sortBy === 'createdAt') return sign * byWords(a[sortBy], b[sortBy]);
    const [x, y] = [a, b].map(({ metrics }) => metrics.test?.[sortBy as MetricName] ?? null);
    return x === null || y === null ? Number(x === null) - Number(y === null) : sign * (x - y);
  }
  const sorted = $derived(models.toSorted(compare));
  const indexOf = (wanted?: string): number => sorted.findIndex(({ name }) => name === wanted);

  function sort(sortBy: string): void {
    Object.assign(listing, { sortBy, descending: sortBy === listing.sortBy ? !listing.descending : sortBy !== 'name' });
    list?.scrollTo(0);
  }

  $effect(() => {
    const name = selected;
    untrack(() => list?.scrollToIndex(Math.max(0, indexOf(name)), { align: 'nearest' }));
  });

  async function step(event: KeyboardEvent, from: string): Promise<void> {
    const next = sorted[indexOf(from) + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? NaN)];
    if (!next) return;
    event.preventDefault();
    go('Models', { listed: next.name });
    await tick();
    table.querySelector<HTMLElement>('[aria-current="true"]')?.focus({ preventScroll: true });
  }

  function setTicked(name: string, isTicked: boolean): void {
    listing.ticked = isTicked ? [...listing.ticked, name] : listing.ticked.filter((other) => other !== name);
  }
</script>

<div class="table" role="table" aria-label="Models" aria-rowcount={models.length + 1} bind:this={table}>
  <p class="muted small caption" aria-hidden="true">Test range, out of sample</p>
  <div class="line head muted small" role="row">
    {#each Object.entries(COLUMNS) as [column, label] (column)}
      {const isSorted = $derived(listing.sortBy === column)}
      {const Arrow = $derived(listing.descending ? ArrowDown : ArrowUp)}
      <div role="columnheader" aria-sort={isSorted ? (listing.descending ? 'descending' : 'ascending') : undefined}>
        <button
          title={column in FIGURES ? `On the test range. ${METRICS[column as MetricName].definition}` : undefined}
          onclick={() => sort(column)}
        >
          {label}{#if isSorted}<Arrow size={12} />{/if}
        </button>
      </div>
    {/each}
  </div>
  <VList bind:this={list} class="rows" role="rowgroup" data={sorted} getKey={({ name }) => name} itemSize={53}>
    {#snippet children(model, index)}
      {const { name, metrics, accounting } = $derived(model)}
      <div class={['line', { selected: name === selected }]} role="row" aria-rowindex={index + 2}>
        <div class="row name" role="rowheader">
          <input
            type="checkbox"
            aria-label="Tick {name}"
            bind:checked={() => listing.ticked.includes(name), (isTicked) => setTicked(name, isTicked)}
          />
          <button
            class="truncate"
            aria-current={name === selected}
            onclick={() => go('Models', { listed: name })}
            ondblclick={() => go('Backtest', { model: name })}
            onkeydown={(event) => step(event, name)}
          >
            {name}
          </button>
        </div>
        {#each Object.keys(FIGURES) as figure (figure)}
          <div role="cell">
            {#if metrics.test}<Figure name={figure as MetricName} metrics={metrics.test} />{:else}<span
                class="muted small"
              >
                no test
              </span>{/if}
          </div>
        {/each}
        <div class="muted small figure" role="cell">{formatInZone(model.createdAt, preferences.zone)}</div>
        <div class="row about muted small" role="cell">
          <ModelBadges {model} />
          {#if accounting.fill === 'close'}<Badge tone="warning">Optimistic fills</Badge>{/if}
          {#each model.tags?.slice(0, 3) ?? [] as tag, at (at)}<Badge tone="accent">{tag}</Badge>{/each}
          <span class="truncate">{model.preset} on {model.dataset.name}; {describeAccount(accounting)}</span>
        </div>
      </div>
    {/snippet}
  </VList>
</div>

<style>
  .table {
    display: grid;
    flex: 1;
    grid-template: auto auto minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 160px;
    container-type: inline-size;
  }
  .table :global(.rows),
  .head,
  .caption {
    overflow-x: hidden;
    scrollbar-gutter: stable;
  }
  .caption {
    padding: 6px 148px 0 0;
    text-align: right;
  }
  .line {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr) 80px 60px 100px 56px 128px;
    align-items: center;
    gap: 2px 8px;
    padding: 7px 12px 7px 16px;
    border-bottom: 1px solid var(--line);
    text-align: right;
  }
  .line:not(.head):hover {
    background: var(--raised);
  }
  .line.selected:not(.head) {
    background: var(--raised);
    box-shadow: inset 2px 0 var(--accent);
  }
  .head {
    padding-top: 2px;
    font-weight: 500;
  }
  .head button {
    display: inline-flex;
    align-items: center;
    gap: 2px;
  }
  .head > :first-child {
    padding-left: 21px;
    text-align: left;
  }
  [aria-sort] {
    color: var(--text);
  }
  input {
    z-index: 1;
    margin: 0;
  }
  .name button {
    font-weight: 500;
  }
  /* The whole row selects. */
  .name button::after {
    content: '';
    position: absolute;
    inset: 0;
  }
  .line :global(.hinted) {
    position: relative;
  }
  .about {
    grid-column: 1 / -1;
    gap: 4px;
    height: 18px;
    overflow: hidden;
    padding-left: 21px;
  }
  /* In a narrow pane the date gives its room to the name. */
  @container (width < 620px) {
    .line {
      grid-template-columns: minmax(0, 1fr) 80px 60px 100px 56px;
    }
    .line > :nth-child(6) {
      display: none;
    }
    .caption {
      padding-right: 12px;
    }
  }
</style>
