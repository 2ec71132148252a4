<!-- @component The figures of the candle under the pointer, or else of the last one in view. -->
<script lang="ts">
  import type { Candle } from '../../../src/contract/inspection';
  import { formatMetric } from '../../../src/contract/metrics';
  import { formatTime } from '../../../src/contract/time';
  import type { Viewport } from '../../chart/viewport.svelte';
  import Badge from '../../controls/Badge.svelte';
  import { formatBarTime, formatPrice } from '../../format';

  let { viewport, hovered }: { viewport: Viewport; hovered: Candle | null } = $props();

  const candle = $derived(hovered ?? viewport.window?.candles.findLast(({ start }) => start < viewport.view.end));
</script>

{#if viewport.window && candle}
  <div class="row figure readout" role="group" aria-label="Candle">
    <Badge tone="accent">{viewport.window.timeframe}</Badge>
    <span class="muted">{formatBarTime(formatTime(candle.time))} UTC</span>
    {#each ['open', 'high', 'low', 'close'] as const as field (field)}
      <span><abbr title={field}>{field[0].toUpperCase()}</abbr> {formatPrice(candle[field])}</span>
    {/each}
    <span><abbr>Equity</abbr> {formatMetric('netProfit', candle.equity.close)}</span>
    <span><abbr title="Buy and hold">B&H</abbr> {formatMetric('netProfit', candle.buyAndHold.close)}</span>
  </div>
{/if}

<style>
  .readout {
    overflow: hidden;
    font-size: 11.5px;
  }
  abbr {
    color: var(--muted);
    text-decoration: none;
  }
</style>
