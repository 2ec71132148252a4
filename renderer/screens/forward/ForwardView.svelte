<!-- @component Where one forward test stands. -->
<script lang="ts">
  import type { ForwardTest } from '../../../src/contract/forward';
  import type { Output } from '../../../src/contract/operations';
  import { formatTime } from '../../../src/contract/time';
  import { dateAt } from '../../../src/contract/trading-dates';
  import { forwardProfitChart } from '../../../src/presentation/charts/forward';
  import { counted, percent } from '../../../src/presentation/format';
  import { describeFeed, describeRefits, describeSource } from '../../../src/presentation/forward';
  import { formatInZone } from '../../../src/presentation/times';
  import ChartFigure from '../../chart/ChartFigure.svelte';
  import CostsAndSizing from '../../controls/CostsAndSizing.svelte';
  import ForwardState from '../../controls/ForwardState.svelte';
  import Name from '../../controls/Name.svelte';
  import Notice from '../../controls/Notice.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { query } from '../../state/calls';
  import { preferences } from '../../state/preferences.svelte';
  import { Remote } from '../../state/remote.svelte';
  import ForwardActions from './ForwardActions.svelte';
  import ForwardFigures from './ForwardFigures.svelte';
  import LiveChart from './LiveChart.svelte';
  import MemberWeights from './MemberWeights.svelte';

  let { test, ondelete }: { test: ForwardTest; ondelete: () => void } = $props();

  const [details, charts] = [new Remote<Output<'showForward'>>(), new Remote<Output<'forwardCharts'>>()];
  let picked = $state<string>();
  const members = $derived(details.value?.accounting.portfolio?.members.map(({ symbol }) => symbol));
  const symbol = $derived(picked ?? members?.[0]);
  const name = $derived(test.name);
  // The list is read every few seconds, and these only when it shows news.
  const news = $derived(`${test.bars} ${test.state} ${test.alerts.length} ${test.refits}`);
  $effect(() => void (news && details.load(() => query('showForward', { name }))));
  $effect(() => void (news && charts.load(() => query('forwardCharts', { name, symbol }))));

  const nameOf = (time: string): string =>
    test.dateShift === undefined ? formatInZone(time, preferences.zone) : dateAt(time, test.dateShift);
</script>

<section class="stack view" aria-label="Forward test">
  <header>
    <div class="row">
      <h2 class="truncate" aria-label={test.name}><Name name={test.name} /></h2>
      <ForwardState {test} />
      <SimulatedBadge of={test.dataset} />
      <ForwardActions {test} {ondelete} />
    </div>
    <p class="muted small">
      The {describeSource(test)} on {test.dataset.name}, fed by {describeFeed(test.feed)}, since
      {formatInZone(test.startedAt, preferences.zone)}. Refits: {describeRefits(test)}.
    </p>
  </header>

  {#each test.alerts as alert, index (index)}<Notice tone="warning">{alert}</Notice>{/each}
  {#if details.error ?? charts.error}<Notice tone="error">{details.error ?? charts.error}</Notice>{/if}
  <ForwardFigures {test} {nameOf} />

  <div class="prices">
    {#if charts.value}<LiveChart candles={charts.value.candles} dateShift={test.dateShift} title={symbol} />{/if}
    {#if members}<MemberWeights
        {members}
        holdings={test.now?.holdings}
        selected={symbol}
        onselect={(one) => (picked = one)}
      />{/if}
  </div>

  <p role="status" class={{ loss: test.standing === 'below' }}>{test.summary}</p>
  <div class="lower">
    {#if charts.value}
      <ChartFigure
        title="Net profit in {test.currency}"
        help="A strategy that is as good as its record leaves the range in about one first year in ten, on either side."
        chart={forwardProfitChart(charts.value, test, (time) => nameOf(formatTime(time)))}
      >
        <span class="muted">{counted(test.trades, 'trade')}, max drawdown {percent(test.maxDrawdown)}</span>
      </ChartFigure>
    {/if}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <section class="events small" aria-label="Events" tabindex="0">
      <h3>Events</h3>
      <ul>
        {#each details.value?.events ?? [] as { id, at, text } (id)}
          <li><span class="muted figure">{formatInZone(at, preferences.zone)}</span> {text}</li>
        {:else}
          <li class="muted">A change of position or a stale feed will be listed here, and gives a notification.</li>
        {/each}
      </ul>
    </section>
  </div>

  {#if details.value}
    <footer>
      {#each details.value.warnings as warning, index (index)}<p class="muted small">{warning}</p>{/each}
      <CostsAndSizing accounting={details.value.accounting} />
    </footer>
  {/if}
</section>

<style>
  .view {
    flex: 1;
    gap: 10px;
    padding: 10px 16px 12px;
  }
  h2 {
    font-size: 15px;
  }
  .prices {
    display: flex;
    flex: 3 0 220px;
    gap: 12px;
  }
  .lower {
    display: grid;
    flex: 2 0 190px;
    grid-template: minmax(0, 1fr) / minmax(0, 3fr) minmax(0, 2fr);
    gap: 16px;
  }
  .events {
    overflow: auto;
    contain: size;
  }
  h3 {
    font-size: 12px;
  }
  ul {
    list-style: none;
  }
  li {
    padding: 4px 0;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
</style>
