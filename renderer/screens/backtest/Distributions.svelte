<!-- @component The spread of trades' profits, and profit by the hour of the day. -->
<script lang="ts">
  import type { Breakdown } from '../../../src/contract/inspection';
  import Bars from '../../chart/Bars.svelte';
  import { countOf, formatCompact, formatCount, formatSigned } from '../../format';

  const BINS_PER_TICK = 5;

  let { figures, zone, currency }: { figures: Breakdown; zone: string; currency: string } = $props();
  const { spread, hours } = $derived(figures);

  const compact = (amount: number): string => formatCompact(amount).replace('-', '−');
  const bins = $derived(
    spread.map(({ from, to, trades }, index) => {
      const edges =
        index === 0
          ? `${compact(to)} or less`
          : index === spread.length - 1
            ? `over ${compact(from)}`
            : `${compact(from)} to ${compact(to)}`;
      return {
        value: trades,
        tone: to > 0 ? ('gain' as const) : ('loss' as const),
        tick: Math.round(from / (to - from)) % BINS_PER_TICK === 0 ? compact(from) : '',
        text: `${countOf(trades, 'trade')} made ${edges}`,
      };
    }),
  );
  const byHour = $derived(
    hours?.map((profit, hour) => ({
      value: profit,
      tone: profit < 0 ? ('loss' as const) : ('gain' as const),
      tick: hour % 2 === 0 ? String(hour).padStart(2, '0') : '',
      text: `${String(hour).padStart(2, '0')}:00, ${formatSigned('netProfit', profit)}`,
    })),
  );
</script>

<div>
  {#if bins.length > 0}
    <Bars title="Trades by profit, {currency}" bars={bins} bins format={formatCount} />
  {:else}
    <p class="muted">No trade was made in this range.</p>
  {/if}
  {#if byHour}
    <Bars title="Net profit by hour ({zone}), {currency}" bars={byHour} format={compact} />
  {:else}
    <p class="muted">Profit by hour needs bars of an hour or less.</p>
  {/if}
</div>

<style>
  div {
    display: flex;
    flex: 1;
  }
  p {
    flex: 1;
    align-self: center;
    text-align: center;
  }
</style>
