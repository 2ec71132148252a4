<!-- @component An input's values over the whole dataset, in the room of a word. -->
<script lang="ts">
  import { brief, counted } from '../../src/presentation/format';
  import type { FormulaCheck } from '../state/formulas.svelte';

  const [WIDTH, HEIGHT] = [64, 20];

  let { check }: { check: FormulaCheck } = $props();

  const known = $derived(check.values.filter(Number.isFinite));
  const [low, high] = $derived([Math.min(...known), Math.max(...known)]);
  const path = $derived(
    Array.from(check.values, (value, index) => {
      if (!Number.isFinite(value)) return '';
      const x = (WIDTH * index) / Math.max(1, check.values.length - 1);
      const y = HEIGHT - 1 - (HEIGHT - 2) * (high > low ? (value - low) / (high - low) : 0.5);
      // A value with no neighbour is a dot.
      return `${Number.isFinite(check.values[index - 1]) ? 'L' : 'M'}${x.toFixed(1)} ${y.toFixed(1)}h0`;
    }).join(''),
  );
  const summary = $derived(
    `A sample of its values runs from ${brief(low)} to ${brief(high)}.${check.warmUp ? ` It is empty for the first ${counted(check.warmUp, 'bar')}.` : ''}`,
  );
</script>

{#if known.length > 0}
  <svg width={WIDTH} height={HEIGHT} role="img" aria-label="Plot of {check.formula}">
    <title>{summary}</title>
    <path d={path} />
  </svg>
{/if}

<style>
  svg {
    display: block;
    fill: none;
    stroke: var(--accent);
    stroke-linecap: round;
    stroke-linejoin: round;
  }
</style>
