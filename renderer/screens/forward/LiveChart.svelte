<!-- @component A forward test's latest candles, with a mark wherever it changed side, over the position at each close. -->
<script lang="ts">
  import {
    CandlestickSeries,
    createChart,
    createSeriesMarkers,
    HistogramSeries,
    LineSeries,
    type SeriesMarker,
    type TickMarkType,
    type Time,
  } from 'lightweight-charts';
  import { untrack } from 'svelte';
  import type { Output } from '../../../src/contract/operations';
  import { brief, formatPrice } from '../../../src/presentation/format';
  import { formatOpening } from '../../../src/presentation/times';
  import Attribution from '../../chart/Attribution.svelte';
  import { baseOptions, currentPalette, faded, type Palette, PLAIN_SERIES } from '../../chart/look';
  import { TimeAxis } from '../../chart/time-axis';
  import { preferences } from '../../state/preferences.svelte';

  type Candles = Output<'forwardCharts'>['candles'];
  let { candles, dateShift, title }: { candles: Candles; dateShift?: number; title?: string } = $props();

  function marksOf(stamps: Time[], { long, short, muted }: Palette): SeriesMarker<Time>[] {
    return candles.flatMap(({ position }, at): SeriesMarker<Time>[] => {
      const [side, time] = [Math.sign(position ?? 0), stamps[at]];
      if (at === 0 || side === Math.sign(candles[at - 1].position ?? 0)) return [];
      if (side === 0) return [{ time, position: 'aboveBar', shape: 'circle', color: muted, size: 0.5 }];
      return side > 0
        ? [{ time, position: 'belowBar', shape: 'arrowUp', color: long }]
        : [{ time, position: 'aboveBar', shape: 'arrowDown', color: short }];
    });
  }

  function draw(box: HTMLElement): () => void {
    const chart = createChart(box, baseOptions(untrack(currentPalette)));
    const format = (formatter: (value: number) => string) => ({ type: 'custom', formatter, minMove: 1e-8 }) as const;
    const prices = chart.addSeries(CandlestickSeries, { priceFormat: format(formatPrice) });
    const closes = chart.addSeries(LineSeries, { ...PLAIN_SERIES, lineWidth: 1, priceFormat: format(formatPrice) });
    const positions = chart.addSeries(HistogramSeries, { ...PLAIN_SERIES, priceFormat: format(brief) }, 1);
    const marks = createSeriesMarkers(prices);
    prices.priceScale().applyOptions({ scaleMargins: { top: 0.08, bottom: 0.04 } });
    chart.panes()[0].setStretchFactor(5);

    $effect(() => {
      const [palette, isDated] = [currentPalette(), dateShift !== undefined];
      const zone = isDated ? 'UTC' : preferences.zone;
      const axis = new TimeAxis(
        candles.map(({ time }) => ({ time: time + (dateShift ?? 0) })),
        zone,
      );
      const { rising, falling, surface, long, short } = palette;
      chart.applyOptions({ ...baseOptions(palette), handleScroll: true, handleScale: true });
      chart.applyOptions({
        localization: { timeFormatter: (stamp: number) => formatOpening(axis.timeAt(stamp) ?? 0, zone, isDated) },
        timeScale: {
          ...{ timeVisible: !isDated, fixLeftEdge: true, minBarSpacing: 0.5, lockVisibleTimeRangeOnResize: false },
          tickMarkFormatter: (stamp: number, kind: TickMarkType) => axis.tickLabel(stamp, kind),
        },
      });
      prices.applyOptions({
        ...{ upColor: surface, borderUpColor: rising, wickUpColor: rising, priceLineColor: palette['line-strong'] },
        ...{ downColor: falling, borderDownColor: falling, wickDownColor: falling },
      });
      prices.setData(
        candles.map(({ open, high, low, close }, at) => ({ time: axis.stamps[at], open, high, low, close })),
      );
      // Bars that have only a close make no candles to speak of.
      const isLine = candles.every(({ high, low }) => high === low);
      closes.applyOptions({ color: palette.text });
      closes.setData(isLine ? candles.map(({ close }, at) => ({ time: axis.stamps[at], value: close })) : []);
      positions.setData(
        candles.map(({ position, late }, at) => ({
          time: axis.stamps[at],
          ...(position !== null && { value: position, color: faded(position > 0 ? long : short, late ? 0.3 : 0.85) }),
        })),
      );
      marks.setMarkers(marksOf(axis.stamps, palette));
    });
    return () => chart.remove();
  }
</script>

<figure aria-label="Live chart">
  <div {@attach draw}></div>
  <figcaption class="row muted small">
    <span>
      {#if title}<strong>{title}.</strong>{/if} Under the prices: the position wanted at each close, faint where it was late.
    </span>
    <Attribution />
  </figcaption>
</figure>

<style>
  figure {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
    min-width: 0;
  }
  div {
    contain: size;
  }
</style>
