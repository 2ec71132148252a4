<!-- @component A member's weight over time: long above the line, and short below it. -->
<script lang="ts">
  let { weights }: { weights: number[] } = $props();

  const largest = $derived(Math.max(...weights.map(Math.abs)) || 1);
  const pathOf = (side: 1 | -1): string =>
    weights.map((weight, at) => (side * weight > 0 ? `M${at} 0h1V${(-weight / largest).toFixed(2)}h-1z` : '')).join('');
</script>

<svg viewBox="0 -1 {weights.length} 2" preserveAspectRatio="none" role="img" aria-label="Its weight over time">
  <path d={pathOf(1)} fill="var(--long)" />
  <path d={pathOf(-1)} fill="var(--short)" />
  <path d="M0 0H{weights.length}" stroke="var(--line-strong)" vector-effect="non-scaling-stroke" />
</svg>

<style>
  svg {
    display: block;
    width: 100%;
    height: 18px;
    shape-rendering: crispEdges;
  }
</style>
