<!-- @component The result, the chart with its "why", and the details under it. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import Split from '../../controls/Split.svelte';
  import { indicators } from '../../state/indicators.svelte';
  import ChartPane from './ChartPane.svelte';
  import Details from './Details.svelte';
  import Headline from './Headline.svelte';
  import { type Opened, Session } from './session.svelte';
  import Why from './Why.svelte';

  /** The details need a fixed height, so a taller window gives all that it adds to the chart. */
  const [DETAILS_PIXELS, FRAME_PIXELS] = [208, 140];
  const chartPercent = 100 * (1 - DETAILS_PIXELS / (innerHeight - FRAME_PIXELS));

  /** The children are notices. */
  let { opened, onreload, children }: { opened: Opened; onreload: () => void; children: Snippet } = $props();

  const session = new Session(() => opened);
  const { trades, viewport } = session;
  const version = $derived(session.inspection.version);

  $effect(() => {
    void [session.followUp, indicators.all];
    untrack(() => viewport.refresh());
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
    void [version, $state.snapshot(trades.listing)];
    untrack(() => Promise.all([trades.reload(), trades.seek(session.selection?.trade?.number)]));
  });
</script>

<Headline {session}>{@render children()}</Headline>
<Split id="backtest-details" direction="vertical" size={chartPercent} minSizes={[35, 5]}>
  {#snippet first()}
    <div class="beside">
      <ChartPane {session} {onreload} />
      {#if session.selection}<Why {session} selection={session.selection} />{/if}
    </div>
  {/snippet}
  {#snippet second()}<Details {session} />{/snippet}
</Split>

<style>
  .beside {
    display: flex;
    flex: 1;
    min-height: 0;
  }
</style>
