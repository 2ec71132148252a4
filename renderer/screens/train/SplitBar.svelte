<!-- @component The three ranges of a planned run, to scale. -->
<script lang="ts">
  import { RANGE_NAMES, type RangeResults } from '../../../src/contract/results';
  import { countOf, formatRange, RANGE_LABELS } from '../../format';

  let { ranges }: { ranges: RangeResults['ranges'] } = $props();
</script>

<div class="bar">
  {#each RANGE_NAMES as name (name)}
    {const range = $derived(ranges[name])}
    {#if range}<i class={name} style:flex-grow={range.end - range.start}></i>{/if}
  {/each}
</div>
<ul class="small" aria-label="Ranges">
  {#each RANGE_NAMES as name (name)}
    {const range = $derived(ranges[name])}
    <li>
      <i class={name}></i>
      {RANGE_LABELS[name]}
      {#if range}
        <span class="muted truncate">{formatRange(range)}</span>
        <span class="muted figure push">{countOf(range.end - range.start, 'bar')}</span>
      {:else}
        <span class="muted">None</span>
      {/if}
    </li>
  {/each}
</ul>

<style>
  .bar {
    display: flex;
    gap: 2px;
    margin-top: 4px;
  }
  i {
    height: 6px;
    border-radius: 2px;
    background: var(--line-strong);
  }
  .validation {
    background: var(--muted);
  }
  .test {
    background: var(--accent);
  }
  li {
    display: grid;
    grid-template-columns: 8px 60px auto 1fr;
    align-items: center;
    gap: 6px;
    line-height: 1.6;
  }
</style>
