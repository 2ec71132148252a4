<!-- @component A small plot of lines against a count, such as epochs or ticks. The first line is the subject. -->
<script lang="ts">
  import { formatCount } from '../format';
  import { formatDecimal } from './legends';

  interface Props {
    title: string;
    /** What the count is of. */
    unit: string;
    /** Value `i` belongs to count `i * every`. */
    lines: { label: string; every: number; values: number[] }[];
  }
  let { title, unit, lines }: Props = $props();

  const all = $derived([0, ...lines.flatMap(({ values }) => values)]);
  const [low, high] = $derived([Math.min(...all), Math.max(...all)]);
  const last = $derived(Math.max(1, ...lines.map(({ every, values }) => every * (values.length - 1))));
  const y = (value: number): number => (100 * (high - value)) / (high - low || 1);
</script>

<figure aria-label={title}>
  <figcaption class="small">
    <strong>{title}</strong>
    {#if lines.length > 1}
      {#each lines as { label }, index (label)}<span class="muted"><i class={{ peer: index }}></i> {label}</span>{/each}
    {/if}
  </figcaption>
  <div class="scale muted figure"><span>{formatDecimal(high)}</span><span>{formatDecimal(low)}</span></div>
  <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="{title}, by {unit}">
    <line x1="0" x2="100" y1={y(0)} y2={y(0)} />
    {#each lines as { label, every, values }, index (label)}
      <polyline
        class={{ peer: index }}
        points={values.map((v, i) => `${(100 * i * every) / last},${y(v)}`).join(' ')}
      />
    {/each}
  </svg>
  <div class="axis muted figure"><span>0</span><span>{unit}</span><span>{formatCount(last)}</span></div>
</figure>

<style>
  figure {
    display: grid;
    grid-template: auto minmax(50px, 1fr) auto / auto minmax(0, 1fr);
    gap: 4px 8px;
    min-width: 0;
  }
  figcaption {
    display: flex;
    flex-wrap: wrap;
    grid-column: 1 / -1;
    gap: 0 10px;
  }
  .scale,
  .axis {
    display: flex;
    justify-content: space-between;
    font-size: 10px;
  }
  .scale {
    flex-direction: column;
    text-align: right;
  }
  .axis {
    grid-column: 2;
  }
  svg {
    width: 100%;
    height: 100%;
    overflow: visible;
    fill: none;
  }
  svg > * {
    stroke: var(--line-strong);
    vector-effect: non-scaling-stroke;
  }
  polyline {
    stroke: var(--accent);
    stroke-width: 2;
  }
  polyline.peer {
    stroke: var(--muted);
    stroke-width: 1;
  }
  i {
    display: inline-block;
    width: 12px;
    border-top: 2px solid var(--accent);
    vertical-align: middle;
  }
  i.peer {
    border-top: 1px solid var(--muted);
  }
</style>
