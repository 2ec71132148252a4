<!-- @component The result, the chart with its "why", and the details under it. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import Split from '../../controls/Split.svelte';
  import { chartLook } from '../../state/chart-look.svelte';
  import { indicators } from '../../state/indicators.svelte';
  import ChartPane from './ChartPane.svelte';
  import Details from './Details.svelte';
  import Headline from './Headline.svelte';
  import Holdings from './Holdings.svelte';
  import type { Session } from './session.svelte';
  import Why from './Why.svelte';

  /** The details need a fixed height, so a taller window gives all that it adds to the chart. A low one leaves them less. */
  const [DETAILS_PIXELS, MOST_DETAILS_PERCENT, FRAME_PIXELS] = [208, 28, 140];

  /** `start` is called once, for its session. The children are notices. */
  let { start, onreload, children }: { start: () => Session; onreload: () => void; children: Snippet } = $props();

  const session = untrack(() => start());
  const { trades, viewport } = session;
  /** A portfolio's tables are as much its result as its chart is. */
  const mostDetails = session.inspection.portfolio ? 40 : MOST_DETAILS_PERCENT;
  const chartPercent = 100 - Math.min(mostDetails, (100 * DETAILS_PIXELS) / (innerHeight - FRAME_PIXELS));
  /** The details then cover the chart, which keeps its size and its view. */
  let isEnlarged = $state(false);
  const version = $derived(session.inspection.version);

  $effect(() => {
    void [session.followUp, indicators.all, chartLook.benchmark, session.class];
    untrack(() => viewport.refresh());
  });
  // Dates, a comparison or an edited file can move the range, as can a member that is open over its portfolio.
  const rows = $derived(`${session.range.start}-${session.range.end}`);
  let rowsShown = untrack(() => rows);
  $effect.pre(() => {
    if (rows !== rowsShown) untrack(() => session.showRange());
    rowsShown = rows;
  });
  // With other costs a trade has other figures, or may not be there at all.
  $effect(() => {
    void version;
    untrack(() => {
      session.selection &&= { bar: session.selection.bar, trade: null };
      void session.judge();
    });
  });
  $effect(() => {
    void [version, session.rangeIndex, $state.snapshot(trades.listing)];
    untrack(() => Promise.all([trades.reload(), trades.seek(session.selection?.trade?.number)]));
  });
</script>

<Headline {session}>{@render children()}</Headline>
<div class="panes">
  <Split
    id="{session.inspection.portfolio ? 'portfolio' : 'backtest'}-details"
    direction="vertical"
    size={chartPercent}
    minSizes={[35, 5]}
  >
    {#snippet first()}
      <div class="beside" inert={isEnlarged}>
        <ChartPane {session} {onreload} />
        {#if session.selection}
          {const Panel = $derived(session.inspection.portfolio ? Holdings : Why)}
          <Panel {session} selection={session.selection} />{/if}
      </div>
    {/snippet}
    {#snippet second()}<div class={['below', { isEnlarged }]}><Details {session} bind:isEnlarged /></div>{/snippet}
  </Split>
</div>

<style>
  .panes,
  .beside,
  .below {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .panes,
  .below {
    flex-direction: column;
  }
  .panes {
    position: relative;
    isolation: isolate;
  }
  .isEnlarged {
    position: absolute;
    z-index: 6;
    inset: 0;
    background: var(--surface);
  }
</style>
