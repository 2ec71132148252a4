<!-- @component Every fill of one trade. Make a new one for another trade. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { Virtualizer } from 'virtua/svelte';
  import type { ShownFill, ShownTrade } from '../../../src/contract/trades';
  import { formatUnits, money, signed, significant } from '../../../src/presentation/format';
  import { formatOpening } from '../../../src/presentation/times';
  import Loaded from '../../controls/Loaded.svelte';
  import { query } from '../../state/calls';
  import { Remote } from '../../state/remote.svelte';
  import type { Session } from './session.svelte';

  const [ROW_PIXELS, MOST_ROWS] = [20, 12];
  const HEADINGS = ['Bar', 'At', 'Bought', 'Price', 'Fee', 'Held after'];

  let { session, trade }: { session: Session; trade: ShownTrade } = $props();

  const fills = new Remote<ShownFill[]>();
  const load = (): void => void fills.load(() => query('listFills', { ...session.followUp, number: trade.number }));
  onMount(load);

  const cellsOf = ({ time, at, bought, price, fee, position }: ShownFill): string[] => [
    formatOpening(time, session.zone, session.inspection.fixedZone !== null),
    ...[at, signed(bought, formatUnits), significant(price, 9), money(fee), formatUnits(position)],
  ];
</script>

<div class="small figure fills">
  <Loaded remote={fills} what="the fills" retry={load}>
    {#snippet children(all)}
      <div role="table" aria-label="Fills" aria-rowcount={all.length + 1}>
        <div class="line muted head" role="row">
          {#each HEADINGS as heading (heading)}<span role="columnheader">{heading}</span>{/each}
        </div>
        <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
        <div class="rows" role="rowgroup" tabindex="0" style:height="{ROW_PIXELS * Math.min(MOST_ROWS, all.length)}px">
          <Virtualizer data={all} itemSize={ROW_PIXELS}>
            {#snippet children(fill, index)}
              <div class="line" role="row" aria-rowindex={index + 2}>
                {#each cellsOf(fill) as cell, column (column)}<span role="cell" class="truncate">{cell}</span>{/each}
              </div>
            {/snippet}
          </Virtualizer>
        </div>
      </div>
    {/snippet}
  </Loaded>
  <p class="muted">A sale is negative. Prices include the spread and slippage.</p>
</div>

<style>
  .fills {
    width: 560px;
  }
  .head,
  .rows {
    overflow: hidden auto;
    scrollbar-gutter: stable;
  }
  .line {
    display: grid;
    grid-template-columns: 1.5fr 44px repeat(2, 1.1fr) 0.7fr 1.1fr;
    align-items: center;
    gap: 6px;
    height: 20px;
    text-align: right;
  }
  .line > :nth-child(-n + 2) {
    text-align: left;
  }
  p {
    margin-top: 6px;
  }
</style>
