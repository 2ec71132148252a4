<!-- @component The bar over the chart: the timeframe, the range, and where to look. -->
<script lang="ts">
  import CalendarSearch from '@lucide/svelte/icons/calendar-search';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import ZoomOut from '@lucide/svelte/icons/zoom-out';
  import type { Snippet } from 'svelte';
  import { formatClock } from '../../../src/presentation/times';
  import { ZOOM_STEP } from '../../chart/gestures';
  import type { Span } from '../../chart/row-scale';
  import Flyout from '../../controls/Flyout.svelte';
  import IndicatorMenu from './IndicatorMenu.svelte';
  import LookMenu from './LookMenu.svelte';
  import RangePicker from './RangePicker.svelte';
  import type { Session } from './session.svelte';

  let { session, children }: { session: Session; children: Snippet } = $props();
  const { viewport, inspection, zone, range } = $derived(session);

  const shortcuts = $derived([
    ...(inspection.ranges.length > 1 ? [{ label: 'All', span: inspection.rows }] : []),
    ...(range.latestTrades && !inspection.portfolio ? [{ label: 'Latest trades', span: range.latestTrades }] : []),
  ]);
  const isShown = ({ start, end }: Span): boolean => start === viewport.view.start && end === viewport.view.end;
  const middle = $derived(Math.floor((viewport.view.start + viewport.view.end) / 2));

  function show(span: Span): void {
    viewport.timeframe = undefined;
    viewport.show(span);
  }

  async function chooseTimeframe(timeframe: string): Promise<void> {
    if (timeframe === '') return show(viewport.view);
    const { start, end } = viewport.view;
    const selected = session.selection?.bar ?? -1;
    const anchor =
      start <= selected && selected < end ? selected : end >= inspection.rows.end ? Math.floor(end) : middle;
    await session.centre(anchor, timeframe).catch((error: Error) => (viewport.error = error.message));
    viewport.timeframe = timeframe;
    await viewport.refresh();
  }

  let width = $state(Infinity);
  /** About what the other controls take with their words, and then each range's button. */
  const isTight = $derived(width < inspection.ranges.reduce((sum, { label }) => sum + 18 + 7 * label.length, 680));

  let asking = $state(false);
  let refusal = $state<string | null>(null);

  async function goTo(event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> {
    event.preventDefault();
    const text = String(new FormData(event.currentTarget).get('time'));
    try {
      // A time of day asks for single bars; a date alone keeps the candles as they are.
      const timeframe = viewport.timeframe ?? (text.includes(':') ? null : viewport.window?.timeframe);
      session.selection = { bar: await session.centre(text, timeframe ?? inspection.timeframes[0]), trade: null };
      [asking, refusal] = [false, null];
    } catch (error) {
      refusal = (error as Error).message;
    }
  }
</script>

<div class={['row bar small', { isTight }]} bind:clientWidth={width}>
  <select aria-label="Timeframe" bind:value={() => viewport.timeframe ?? '', chooseTimeframe}>
    <option value="">Auto{viewport.window && !viewport.timeframe ? ` (${viewport.window.timeframe})` : ''}</option>
    {#each inspection.timeframes as timeframe (timeframe)}<option value={timeframe}>{timeframe}</option>{/each}
  </select>
  {#if !inspection.portfolio}
    <IndicatorMenu dataset={inspection.dataset.name} inputs={inspection.inputs} />
  {:else if inspection.portfolio.classes.length > 1}
    <select
      aria-label="Class"
      bind:value={() => session.class ?? '', (one) => (session.trades.listing.class = one || undefined)}
    >
      <option value="">Every class</option>
      {#each inspection.portfolio.classes as name (name)}<option value={name}>{name}</option>{/each}
    </select>
  {/if}
  <LookMenu {inspection} />
  <hr />
  <RangePicker {session} />
  <hr />
  <div class="row" role="group" aria-label="View">
    {#each shortcuts as { label, span } (label)}
      <button class="button quiet" aria-pressed={isShown(span)} onclick={() => show(span)}>{label}</button>
    {/each}
  </div>
  <Flyout label="Go to date" look="button quiet" align="start" bind:open={asking}>
    {#snippet trigger()}<CalendarSearch size={14} /> <span class="wide" title="Go to">Go to</span>{/snippet}
    {const candle = $derived(viewport.window?.candles.find(({ end }) => middle < end))}
    <form class="stack small" onsubmit={goTo}>
      <div class="row">
        <input
          name="time"
          class="figure"
          aria-label="Date, or date and time"
          value={candle ? formatClock(zone, candle.time).slice(0, 10) : ''}
          onfocus={({ currentTarget }) => currentTarget.select()}
        />
        <button class="button primary">Go</button>
      </div>
      {#if refusal}<p class="loss" role="alert">{refusal}</p>{/if}
      <p class="muted">A date, or a date and time such as 2024-07-01 13:30, in {zone}.</p>
    </form>
  </Flyout>
  <button class="button quiet" aria-label="Zoom out" title="Zoom out (−)" onclick={() => viewport.zoom(ZOOM_STEP)}>
    <ZoomOut size={14} />
  </button>
  <button class="button quiet" aria-label="Zoom in" title="Zoom in (+)" onclick={() => viewport.zoom(1 / ZOOM_STEP)}>
    <ZoomIn size={14} />
  </button>
  <span class="push"></span>
  {@render children()}
</div>

<style>
  .bar {
    flex: none;
    flex-wrap: wrap;
    padding: 3px 8px 3px 10px;
  }
  .row:not(form .row) {
    gap: 2px;
  }
  .bar :global(:is(.button, select)) {
    height: 24px;
  }
  .bar :global(select) {
    width: auto;
    border-color: transparent;
    background-color: var(--surface);
    field-sizing: content;
    font-weight: 500;
  }
  .bar :global(select:hover) {
    background-color: var(--hover);
  }
  /* Short of room, a button is its icon. Its words are still its name, and its tip. */
  .isTight :global(.button) {
    position: relative;
    padding: 0 6px;
  }
  .isTight :global(.wide) {
    position: absolute;
    inset: 0;
    overflow: hidden;
    opacity: 0;
  }
  hr {
    height: 14px;
    margin: 0 4px;
    border: 0;
    border-left: 1px solid var(--line-strong);
  }
  form {
    gap: 6px;
    width: 240px;
  }
</style>
