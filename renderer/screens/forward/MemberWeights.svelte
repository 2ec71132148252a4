<!-- @component What a basket wants of each member, the largest weight first. A click shows its candles. -->
<script lang="ts">
  import type { ForwardHolding } from '../../../src/contract/forward';
  import { percent, signed } from '../../../src/presentation/format';

  interface Props {
    members: string[];
    holdings?: ForwardHolding[];
    selected?: string;
    onselect: (symbol: string) => void;
  }
  let { members, holdings, selected, onselect }: Props = $props();

  const rows = $derived(
    members
      .map((symbol, member) => ({ symbol, weight: holdings?.[member].weight ?? 0 }))
      .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight)),
  );
</script>

<ul class="small" aria-label="Weights">
  {#each rows as { symbol, weight } (symbol)}
    <li>
      <button class="row" aria-current={symbol === selected} onclick={() => onselect(symbol)}>
        <span class="truncate" title={symbol}>{symbol}</span>
        <span class="figure push">{signed(weight, (value) => percent(value, 1))}</span>
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    flex: 0 0 168px;
    overflow: auto;
    list-style: none;
    contain: size;
  }
  button {
    width: 100%;
    padding: 4px 8px;
  }
  button:hover,
  [aria-current='true'] {
    background: var(--hover);
  }
</style>
