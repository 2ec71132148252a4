<!-- @component One learning curve, against the steps of its run. -->
<script lang="ts">
  import { createChart, type IChartApi, type ISeriesApi, LineSeries, type UTCTimestamp } from 'lightweight-charts';
  import { onMount } from 'svelte';
  import Hint from '../controls/Hint.svelte';
  import { formatCompact, formatCount } from '../format';
  import { baseOptions, currentPalette, PLAIN_SERIES } from './look';

  interface Props {
    title: string;
    help: string;
    unit: string;
    points: { step: number; value: number }[];
    format: (value: number) => string;
  }
  let { title, help, unit, points, format }: Props = $props();

  /** The library's axis is a calendar. With a point in each year, its labels come out evenly spaced. */
  const YEAR_SECONDS = 366 * 86_400;
  const stepAt = (time: number): number => points[time / YEAR_SECONDS]?.step ?? 0;

  let container: HTMLElement;
  let chart: IChartApi;
  let line: ISeriesApi<'Line'>;

  onMount(() => {
    chart = createChart(container, baseOptions(currentPalette()));
    chart.applyOptions({
      localization: { timeFormatter: (time: number) => `step ${formatCount(stepAt(time))}` },
      rightPriceScale: { scaleMargins: { top: 0.08, bottom: 0.05 } },
      timeScale: {
        fixLeftEdge: true,
        fixRightEdge: true,
        allowBoldLabels: false,
        tickMarkFormatter: (time: number) => formatCompact(stepAt(time)),
      },
    });
    line = chart.addSeries(LineSeries, {
      ...PLAIN_SERIES,
      lineWidth: 2,
      // Without zero in sight, mere noise would fill the chart.
      autoscaleInfoProvider: () => {
        const values = [0, ...points.map(({ value }) => value)];
        return { priceRange: { minValue: Math.min(...values), maxValue: Math.max(...values) } };
      },
      priceFormat: { type: 'custom', formatter: format, minMove: 1e-6 },
    });
    return () => chart.remove();
  });

  $effect(() => {
    const palette = currentPalette();
    chart.applyOptions(baseOptions(palette));
    line.applyOptions({ color: palette.accent });
  });

  $effect(() => {
    line.setData(points.map(({ value }, index) => ({ time: (index * YEAR_SECONDS) as UTCTimestamp, value })));
    chart.timeScale().fitContent();
  });

  const latest = $derived(points.at(-1));
</script>

<figure class="card" aria-label={title}>
  <figcaption class="row">
    <Hint text={help}><strong>{title}</strong></Hint>
    {#if latest}
      <span class="push figure">{format(latest.value)} <span class="muted small">{unit}</span></span>
    {:else}
      <span class="push muted small">No points yet</span>
    {/if}
  </figcaption>
  <div bind:this={container}></div>
</figure>

<style>
  figure {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    gap: 8px;
    padding: 10px 12px 4px;
  }
</style>
