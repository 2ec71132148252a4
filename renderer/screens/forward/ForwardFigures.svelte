<script lang="ts">
  import type { ForwardTest } from '../../../src/contract/forward';
  import { counted, formatPrice, signed } from '../../../src/presentation/format';
  import { describeBarAge, describeNow } from '../../../src/presentation/forward';
  import { toneOf } from '../../../src/presentation/metrics';

  let { test, nameOf }: { test: ForwardTest; nameOf: (time: string) => string } = $props();

  const { now, currency, bars, lateBars } = $derived(test);
  const { stop, target } = $derived(
    now?.holdings.length === 1 ? now.holdings[0] : { stop: undefined, target: undefined },
  );
</script>

<dl>
  <div>
    <dt>Position</dt>
    <dd class="value">{describeNow(test)}</dd>
    <dd>
      {#if now}
        since {nameOf(now.since)}{stop === undefined ? '' : `, stop ${formatPrice(stop)}`}{target === undefined
          ? ''
          : `, target ${formatPrice(target)}`}
      {:else}until the first new bar{/if}
    </dd>
  </div>
  <div>
    <dt>Last bar closed</dt>
    <dd class="value">{describeBarAge(test)}</dd>
    <dd>the bar of {nameOf(test.barTime)}</dd>
  </div>
  <div>
    <dt>Profit on time</dt>
    <dd class={['value', toneOf(test.onTimeProfit)]}>{signed(test.onTimeProfit)} {currency}</dd>
    <dd>{counted(bars - lateBars, 'decision')}</dd>
  </div>
  {#if lateBars > 0}
    <div>
      <dt>Profit late</dt>
      <dd class="value muted">{signed(test.lateProfit)} {currency}</dd>
      <dd>{counted(lateBars, 'decision')}</dd>
    </div>
  {/if}
</dl>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 24px;
  }
  dt,
  dd:not(.value) {
    color: var(--muted);
    font-size: 12px;
  }
  .value {
    font-size: 15px;
    font-weight: 600;
    font-variant-numeric: tabular-nums;
  }
</style>
