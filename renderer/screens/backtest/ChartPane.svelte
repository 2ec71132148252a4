<script lang="ts">
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import ZoomOut from '@lucide/svelte/icons/zoom-out';
  import { onMount, untrack } from 'svelte';
  import type { Candle, Inspection } from '../../../src/contract/inspection';
  import { RANGE_NAMES } from '../../../src/contract/results';
  import Attribution from '../../chart/Attribution.svelte';
  import { BacktestChart } from '../../chart/backtest-chart';
  import { gestures, ZOOM_STEP } from '../../chart/gestures';
  import { currentPalette } from '../../chart/look';
  import type { Span } from '../../chart/row-scale';
  import { Viewport } from '../../chart/viewport.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { RANGE_LABELS, RANGE_ROLES } from '../../format';
  import { query } from '../../state/calls';
  import ChartKey from './ChartKey.svelte';
  import Readout from './Readout.svelte';

  const NARROWEST_CANDLE_PIXELS = 4;

  let props: { model: string; inspection: Inspection; onreload: () => void } = $props();
  // Its parent makes a new pane for each backtest.
  const { model, inspection, onreload } = untrack(() => ({ ...props }));
  const { version, rows, latestTrades } = inspection;

  const ranges = RANGE_NAMES.flatMap((name) => {
    const range = inspection.ranges[name];
    const label = `${RANGE_LABELS[name]} (${RANGE_ROLES[name]})`;
    return range ? { name, start: range.start, end: range.end, label, heldOut: name === 'test' } : [];
  });
  const shortcuts: [string, Span][] = [
    ...ranges.toReversed().map((range): [string, Span] => [RANGE_LABELS[range.name], range]),
    ['All', rows],
  ];
  const viewport = new Viewport(rows, shortcuts[0][1], (view, maxCandles) =>
    query('chartWindow', { model, version, view, maxCandles }),
  );
  const isShown = ({ start, end }: Span): boolean => start === viewport.view.start && end === viewport.view.end;

  let container: HTMLElement;
  let chart: BacktestChart;
  let width = $state(0);
  let hovered = $state.raw<Candle | null>(null);

  onMount(() => {
    chart = new BacktestChart(container, inspection.accounting.capital, (candle) => (hovered = candle));
    return () => chart.remove();
  });

  const palette = $derived(currentPalette());
  $effect(() => chart.style(palette));
  $effect(() => {
    const maxCandles = Math.min(2000, Math.round(width / NARROWEST_CANDLE_PIXELS));
    if (maxCandles >= 20) untrack(() => viewport.fit(maxCandles));
  });
  $effect(() => {
    const { window, scale } = viewport;
    if (window && scale) chart.draw({ window, scale, ranges, palette });
  });
  $effect(() => {
    if (viewport.scale) chart.show(viewport.view);
  });
</script>

<div class="row bar small">
  <Readout {viewport} {hovered} />
  <div class="row controls push" role="group" aria-label="View">
    {#each shortcuts as [label, span] (label)}
      <button class="button quiet" aria-pressed={isShown(span)} onclick={() => viewport.show(span)}>{label}</button>
    {/each}
    {#if latestTrades}
      <button class="button quiet" aria-pressed={isShown(latestTrades)} onclick={() => viewport.show(latestTrades)}>
        Latest trades
      </button>
    {/if}
    <button class="button quiet" aria-label="Zoom out" title="Zoom out (−)" onclick={() => viewport.zoom(ZOOM_STEP)}>
      <ZoomOut size={14} />
    </button>
    <button class="button quiet" aria-label="Zoom in" title="Zoom in (+)" onclick={() => viewport.zoom(1 / ZOOM_STEP)}>
      <ZoomIn size={14} />
    </button>
  </div>
</div>
{#if viewport.error}
  <Notice tone="error">
    {viewport.error}
    {#snippet action()}<button class="link" onclick={onreload}>Open it again</button>{/snippet}
  </Notice>
{/if}
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div
  class="chart"
  role="application"
  aria-label="Chart. The arrow keys pan; plus and minus zoom."
  tabindex="0"
  bind:this={container}
  bind:clientWidth={width}
  {@attach gestures(viewport, () => chart.plotWidth)}
></div>
<div class="row bar"><ChartKey {viewport} {hovered} /><Attribution /></div>

<style>
  .bar {
    flex: none;
    padding: 3px 12px 3px 16px;
  }
  .controls {
    gap: 2px;
  }
  .controls .button {
    height: 24px;
  }
  .chart {
    flex: 1;
    min-height: 0;
    overflow: hidden;
    border-top: 1px solid var(--line);
    cursor: crosshair;
    touch-action: none;
  }
</style>
