<!-- @component Says what the marks mean at this zoom, or what the trade under the pointer did. -->
<script lang="ts">
  import type { Candle } from '../../../src/contract/inspection';
  import type { Span } from '../../chart/row-scale';
  import type { Viewport } from '../../chart/viewport.svelte';
  import { countOf, formatPrice, formatSigned, toneOf } from '../../format';

  let { viewport, hovered }: { viewport: Viewport; hovered: Candle | null } = $props();

  const tradesIn = ({ start, end }: Span) =>
    viewport.window?.trades.filter(({ entryBar, exitBar }) => entryBar < end && exitBar >= start) ?? [];
  const merged = $derived(Boolean(viewport.window?.mergedMarks.length));
  const trade = $derived(hovered && tradesIn(hovered).at(-1));
</script>

<div class="row key muted figure" role="group" aria-label="Chart key">
  <span><i class="long"></i> Long entry</span>
  <span><i class="short"></i> Short entry</span>
  {#if !merged}<span><i class="exit"></i> Exit</span>{/if}
  <span><i class="line agent"></i> Agent</span>
  <span><i class="line"></i> Buy and hold</span>
  {#if trade}
    <span class="status">
      {trade.side > 0 ? 'Long' : 'Short'} at {formatPrice(trade.entryPrice)},
      {trade.open ? 'still open' : 'closed'} at {formatPrice(trade.exitPrice)}:
      <span class={toneOf(trade.profit)}>{formatSigned('netProfit', trade.profit)}</span> after costs
    </span>
  {:else if merged}
    <span class="status">Numbers count entries. Zoom in to see each trade.</span>
  {:else if viewport.window}
    <span class="status">{countOf(tradesIn(viewport.view).length, 'trade')} in view</span>
  {/if}
</div>

<style>
  .key {
    gap: 14px;
    overflow: hidden;
    font-size: 11px;
  }
  .status {
    color: var(--text);
  }
  i {
    display: inline-block;
    width: 9px;
    height: 8px;
    margin-right: 2px;
  }
  .long {
    background: var(--long);
    clip-path: polygon(50% 0, 100% 100%, 0 100%);
  }
  .short {
    background: var(--short);
    clip-path: polygon(0 0, 100% 0, 50% 100%);
  }
  .exit {
    width: 8px;
    border: 1.5px solid;
    border-radius: 50%;
  }
  .line {
    width: 14px;
    height: 1px;
    background: var(--muted);
    vertical-align: middle;
  }
  .agent {
    height: 3px;
    background: var(--accent);
  }
</style>
