<!-- @component A small bar chart. Each bar says its figures when pointed at, and to a screen reader. -->
<script lang="ts">
  interface Props {
    title: string;
    /** `tick` goes under the bar, or under its left edge if the bars are bins. */
    bars: { value: number; tone: 'gain' | 'loss'; tick: string; text: string }[];
    bins?: boolean;
    format: (value: number) => string;
  }
  let { title, bars, bins = false, format }: Props = $props();

  const high = $derived(Math.max(0, ...bars.map(({ value }) => value)));
  const low = $derived(Math.min(0, ...bars.map(({ value }) => value)));
  const share = (value: number): string => `${(100 * value) / (high - low || 1)}%`;
  let pointed = $state<string | null>(null);
</script>

<figure aria-label={title}>
  <figcaption class="row small"><strong>{title}</strong><span class="push muted figure">{pointed}</span></figcaption>
  <div class="scale muted figure" aria-hidden="true"><span>{format(high)}</span><span>{format(low)}</span></div>
  <ul onpointerleave={() => (pointed = null)}>
    {#each bars as { value, tone, tick, text }, index (index)}
      <li aria-label={text} onpointerenter={() => (pointed = text)}>
        <hr style:top={share(high)} />
        <i class={tone} style:top={share(high - Math.max(0, value))} style:height={share(Math.abs(value))}></i>
        <span class={['muted figure', { bins }]} aria-hidden="true">{tick}</span>
      </li>
    {/each}
  </ul>
</figure>

<style>
  figure {
    display: grid;
    flex: 1;
    grid-template: auto minmax(60px, 1fr) / auto minmax(0, 1fr);
    gap: 8px;
    min-width: 0;
    padding: 8px 20px 24px 16px;
  }
  figcaption {
    grid-column: 1 / -1;
  }
  .scale {
    display: flex;
    flex-direction: column;
    justify-content: space-between;
    font-size: 10px;
    line-height: 1;
    text-align: right;
  }
  ul {
    display: flex;
    list-style: none;
  }
  li {
    position: relative;
    flex: 1;
  }
  li:hover {
    background: var(--hover);
  }
  hr,
  i {
    position: absolute;
    margin: 0;
  }
  hr {
    width: 100%;
    border: 0;
    border-top: 1px solid var(--line-strong);
  }
  i {
    inset-inline: 10%;
    border-radius: 1px;
    background: currentColor;
    opacity: 0.75;
  }
  li span {
    position: absolute;
    top: calc(100% + 4px);
    left: 50%;
    font-size: 10px;
    translate: -50%;
  }
  li .bins {
    left: 0;
  }
</style>
