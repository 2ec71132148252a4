<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { Candle, ChartFormula } from '../../../src/contract/chart';
  import Attribution from '../../chart/Attribution.svelte';
  import { BacktestChart } from '../../chart/backtest-chart';
  import { gestures } from '../../chart/gestures';
  import { legendText } from '../../chart/legends';
  import { currentPalette } from '../../chart/look';
  import type { Selection } from '../../chart/overlay';
  import Notice from '../../controls/Notice.svelte';
  import { chartLook } from '../../state/chart-look.svelte';
  import ChartControls from './ChartControls.svelte';
  import ChartKey from './ChartKey.svelte';
  import ExportMenu from './ExportMenu.svelte';
  import PaneButtons from './PaneButtons.svelte';
  import type { Session } from './session.svelte';

  const NARROWEST_CANDLE_PIXELS = 4;

  let { session, onreload }: { session: Session; onreload: () => void } = $props();
  const { viewport, trades } = untrack(() => session);

  let container: HTMLElement;
  let chart: BacktestChart;
  let width = $state(0);
  let height = $state(0);
  let panes = $state.raw<{ name: string; height: number }[]>([]);
  let maximised = $state<string | null>(null);
  let read = $state.raw<Candle | null>(null);

  function onPick(selection: Selection): void {
    session.selection = selection;
    void trades.seek(selection.trade?.number);
  }

  onMount(() => {
    chart = new BacktestChart(container, session.inspection.portfolio ? 'portfolio' : 'instrument', {
      onRead: (candle) => (read = candle),
      onPick,
      onPanes: (measured) => (panes = measured),
    });
    return () => chart.remove();
  });

  const palette = $derived(currentPalette());
  const scene = $derived.by(() => {
    const { window, scale } = viewport;
    // A window is drawn with what was known when it came; any change to that fetches another.
    const { inspection, zone } = untrack(() => ({ inspection: session.inspection, zone: session.zone }));
    const hidesBenchmark = chartLook.benchmark === 'hidden';
    return (
      window && scale && { window, scale, inspection, zone, isSuspect: session.isSuspect, hidesBenchmark, palette }
    );
  });
  $effect(() => chart.style(palette));
  $effect(() => {
    const maxCandles = Math.min(2000, Math.round(width / NARROWEST_CANDLE_PIXELS));
    if (maxCandles >= 20) untrack(() => viewport.fit(maxCandles));
  });
  $effect(() => {
    if (scene) chart.draw(scene);
  });
  /** As text, so that panning lays nothing out again, and a dragged divider stays. */
  const ownPanes = $derived(JSON.stringify(viewport.window?.formulas ?? []));
  $effect(() => {
    const formulas = (JSON.parse(ownPanes) as ChartFormula[]).flatMap(({ formula, onPrices }) =>
      onPrices ? [] : formula,
    );
    chart.layOut(height, formulas, { isFolded: $state.snapshot(chartLook.isFolded), maximised });
  });
  $effect(() => chart.useLogScale(chartLook.isLog));
  $effect(() => {
    if (scene) chart.show(viewport.view);
  });
  $effect(() => chart.select(session.selection));

  const keys: Record<string, () => unknown> = {
    ArrowDown: () => session.stepTrade(1),
    ArrowUp: () => session.stepTrade(-1),
    Enter: () => read && onPick({ bar: read.end - 1, trade: null }),
    Escape: () => (session.selection = null),
  };
</script>

<div class="pane">
  <ChartControls {session}><ExportMenu {session} {onreload} picture={() => chart.picture()} /></ChartControls>
  {#if viewport.error}
    <Notice tone="error">
      {viewport.error}
      {#snippet action()}<button class="link" onclick={onreload}>Open it again</button>{/snippet}
    </Notice>
  {/if}
  <div class="plot">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
    <div
      class="chart"
      role="application"
      aria-label="Chart. Left and right pan; plus and minus zoom; up and down step through trades; Enter says why."
      tabindex="0"
      bind:this={container}
      bind:clientWidth={width}
      bind:clientHeight={height}
      onkeydown={({ key }) => keys[key]?.()}
      {@attach gestures(viewport, () => chart.plotWidth)}
    ></div>
    <PaneButtons {panes} bind:maximised />
  </div>
  <p class="spoken" role="group" aria-label="Candle">{read && scene ? legendText(read, scene) : ''}</p>
  <div class="row foot"><ChartKey {viewport} isPortfolio={Boolean(session.inspection.portfolio)} /><Attribution /></div>
</div>

<style>
  .pane {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  .plot {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .chart {
    height: 100%;
    overflow: hidden;
    /* The library's pane separators would otherwise lie above flyouts. */
    isolation: isolate;
    border-top: 1px solid var(--line);
    cursor: crosshair;
    touch-action: none;
  }
  .foot {
    flex: none;
    padding: 0 12px 3px 16px;
  }
</style>
