<!-- @component Says what the marks mean at this zoom. -->
<script lang="ts">
  import { counted } from '../../../src/presentation/format';
  import type { Viewport } from '../../chart/viewport.svelte';

  let { viewport, isPortfolio }: { viewport: Viewport; isPortfolio: boolean } = $props();

  const { view, window } = $derived(viewport);
  const merged = $derived(window?.mergedMarks.some(({ start, end }) => start < view.end && end > view.start));
  const single = $derived(
    window?.trades.filter(({ entryBar, exitBar }) => entryBar < view.end && exitBar >= view.start),
  );
</script>

<div class="row key muted figure" role="group" aria-label="Chart key">
  {#if isPortfolio}
    <span><i class="long"></i> Long, above a lane's line</span>
    <span><i class="short"></i> Short, below it</span>
    <span class="status truncate">Each lane has its own scale. Click a bar to see its weights.</span>
  {:else}
    <span><i class="long"></i> Long entry</span>
    <span><i class="short"></i> Short entry</span>
    <span><i class="exit"></i> Exit</span>
    {#if single?.some(({ stop }) => stop !== null)}<span><i class="stop"></i> Stop</span>{/if}
    {#if single?.some(({ target }) => target !== null)}<span><i class="target"></i> Target</span>{/if}
    {#if window && window.refusedFormulas.length > 0}
      <span class="status truncate">
        Not drawn on these bars: {window.refusedFormulas.join('; ')}. Indicators says why.
      </span>
    {:else if merged}
      <span class="status truncate">Numbers count entries. Zoom in to see each trade.</span>
    {:else if single}
      <span class="status truncate">{counted(single.length, 'trade')} in view. Click a bar or a mark to see why.</span>
    {/if}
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
  .stop,
  .target {
    width: 14px;
    height: 4px;
    border-top: 2px solid var(--loss);
  }
  .target {
    border-top: 2px dotted var(--gain);
  }
  .exit {
    width: 8px;
    border: 1.5px solid;
    border-radius: 50%;
  }
</style>
