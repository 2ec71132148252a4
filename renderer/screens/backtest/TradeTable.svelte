<!-- @component Every trade that passes the filters. Only the rows in sight are fetched and drawn. -->
<script lang="ts">
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';
  import type { ShownTrade, TradeColumn } from '../../../src/contract/trades';
  import { tradeColumns } from '../../../src/presentation/columns';
  import { formatPrice, formatUnits, grouped, signed } from '../../../src/presentation/format';
  import { formatMetric, toneOf } from '../../../src/presentation/metrics';
  import { EXIT_LABELS } from '../../../src/presentation/stops';
  import { formatOpening } from '../../../src/presentation/times';
  import Empty from '../../controls/Empty.svelte';
  import type { Session } from './session.svelte';

  const ROW_PIXELS = 22;
  const STEPS: Record<string, number> = {
    ...{ ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 },
    ...{ PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity },
  };

  let { session }: { session: Session } = $props();
  const id = $props.id();
  const { trades, inspection, zone } = $derived(session);
  const isPortfolio = $derived(Boolean(inspection.portfolio));
  const total = $derived(trades.summary?.total ?? 0);
  const places = $derived(Array.from({ length: total }, (_, place) => place));

  let grid: HTMLElement;
  let list = $state<VirtualizerHandle>();
  $effect(() => {
    void [session.rangeIndex, $state.snapshot(trades.listing)];
    list?.scrollToIndex(trades.place ?? 0, { align: 'nearest' });
  });

  function sortBy(column: TradeColumn): void {
    const { listing } = trades;
    Object.assign(listing, { sortBy: column, descending: listing.sortBy === column && !listing.descending });
  }

  const openMember = ({ symbol, ownNumber }: ShownTrade) => symbol && session.openMember({ symbol, trade: ownNumber });

  function step(event: KeyboardEvent): void {
    const current = event.key === 'Enter' && event.target === grid && trades.place !== null && trades.at(trades.place);
    if (current) openMember(current);
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    void session.stepTrade(STEPS[event.key]);
  }

  function choose(trade: ShownTrade, place: number): void {
    trades.place = place;
    grid.focus();
    if (isPortfolio) openMember(trade);
    else session.flyTo(trade);
  }

  const when = (time: number): string => formatOpening(time, zone, inspection.fixedZone !== null).slice(0, 23);
</script>

<div
  class={['grid figure', { isPortfolio }]}
  role="grid"
  bind:this={grid}
  tabindex="0"
  aria-label="Trades"
  aria-rowcount={total + 1}
  aria-activedescendant={trades.place === null ? undefined : `${id}-${trades.place}`}
  onkeydown={step}
>
  <div class="line head muted" role="row" aria-rowindex="1">
    {#each tradeColumns(isPortfolio) as [column, { label, definition }] (column)}
      {const order = $derived(
        trades.listing.sortBy !== column ? null : trades.listing.descending ? 'descending' : 'ascending',
      )}
      <span role="columnheader" aria-sort={order}>
        <button title={definition} onclick={() => sortBy(column)}>
          {label}{#if order}<span aria-hidden="true">{order === 'ascending' ? ' ↑' : ' ↓'}</span>{/if}
        </button>
      </span>
    {/each}
  </div>
  {#if total > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="rows" role="rowgroup" tabindex="0">
      <Virtualizer
        bind:this={list}
        data={places}
        itemSize={ROW_PIXELS}
        keepMounted={trades.place !== null && trades.place < total ? [trades.place] : []}
      >
        {#snippet children(place)}
          {const trade = $derived(trades.at(place))}
          <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
          <div
            class="line"
            role="row"
            id="{id}-{place}"
            aria-rowindex={place + 2}
            aria-selected={place === trades.place}
            onclick={() => trade && choose(trade, place)}
          >
            {#if trade}
              <span role="gridcell" class="muted">{grouped(trade.number)}</span>
              {#if isPortfolio}<span role="gridcell" class="link">{trade.symbol}</span>{/if}
              <span role="gridcell" class={trade.side > 0 ? 'long' : 'short'}>{trade.side > 0 ? 'Long' : 'Short'}</span>
              <span role="gridcell">{when(trade.entryTime)}</span>
              <span role="gridcell">{formatPrice(trade.averageEntry)}</span>
              <span role="gridcell">{trade.open ? 'Still open' : when(trade.exitTime)}</span>
              <span role="gridcell">{formatPrice(trade.averageExit)}</span>
              <span role="gridcell">{trade.exitReason && EXIT_LABELS[trade.exitReason]}</span>
              <span role="gridcell">{grouped(trade.bars)}</span>
              <span role="gridcell" class="muted">{formatUnits(trade.unitsTraded)}</span>
              <span role="gridcell" class="muted">{grouped(trade.fills)}</span>
              <span role="gridcell" class="muted">{formatMetric('fees', trade.fees)}</span>
              <span role="gridcell" class={toneOf(trade.profit, session.isSuspect)}>{signed(trade.profit)}</span>
              <span role="gridcell" class="muted">{signed(trade.mae)}</span>
              <span role="gridcell" class="muted">{signed(trade.mfe)}</span>
            {:else}
              <span role="gridcell" class="muted">…</span>
            {/if}
          </div>
        {/snippet}
      </Virtualizer>
    </div>
  {/if}
</div>
{#if trades.error}
  <Empty title="Could not list the trades" detail={trades.error} />
{:else if trades.summary?.total === 0}
  <Empty
    title="No trades"
    detail={session.range.latestTrades ? 'None passes these filters.' : 'No position was taken in this range.'}
  />
{/if}

<style>
  .grid {
    display: flex;
    flex-direction: column;
    min-height: 0;
    container-type: inline-size;
    font-size: 12px;
  }
  .grid:has(.rows) {
    flex: 1;
  }
  .rows {
    flex: 1;
    overflow: hidden scroll;
  }
  .line {
    display: grid;
    grid-template-columns: 56px 48px repeat(2, minmax(110px, 1.6fr) 1fr) 84px 0.8fr 1fr 0.6fr 0.9fr repeat(3, 1fr);
    align-items: center;
    gap: 10px;
    height: 22px;
    padding: 0 12px;
    text-align: right;
  }
  .line > * {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .isPortfolio .line {
    grid-template-columns:
      40px minmax(56px, 1.3fr) 34px repeat(2, minmax(64px, 1.3fr) minmax(60px, 1fr))
      68px 56px 1.1fr 40px 0.8fr repeat(3, 1fr);
  }
  .isPortfolio .line > :nth-child(3),
  .line > :nth-child(2) {
    text-align: left;
  }
  .head {
    flex: none;
    height: 24px;
    overflow: hidden;
    border-bottom: 1px solid var(--line);
    font-weight: 500;
    scrollbar-gutter: stable;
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
  @container (width < 1120px) {
    .line {
      grid-template-columns:
        42px 34px repeat(2, minmax(112px, 1.6fr) minmax(64px, 1fr))
        68px 54px 1.1fr 40px 0.8fr repeat(3, 1fr);
      gap: 4px;
      padding: 0 6px;
      font-size: 11px;
    }
  }
  /* MAE and MFE give way before any figure is cut short. Why has both. */
  @container (width < 1000px) {
    .line {
      grid-template-columns:
        42px 34px repeat(2, minmax(112px, 1.6fr) minmax(66px, 1fr)) 68px 54px minmax(62px, 1fr) 40px
        minmax(66px, 1fr) minmax(80px, 1fr);
    }
    .isPortfolio .line {
      grid-template-columns:
        44px minmax(56px, 1fr) 34px repeat(2, minmax(72px, 1.3fr) minmax(62px, 1fr)) 68px 54px
        minmax(62px, 1fr) 40px minmax(56px, 1fr) minmax(72px, 1fr);
    }
    .line > :nth-last-child(-n + 2):not(:first-child) {
      display: none;
    }
  }
  .long {
    color: var(--long);
  }
  .short {
    color: color-mix(in srgb, var(--short) 85%, var(--text));
  }
</style>
