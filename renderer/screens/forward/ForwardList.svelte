<script lang="ts">
  import type { ForwardTest } from '../../../src/contract/forward';
  import { percent, signed } from '../../../src/presentation/format';
  import { describeNow } from '../../../src/presentation/forward';
  import { toneOf } from '../../../src/presentation/metrics';
  import ForwardState from '../../controls/ForwardState.svelte';
  import Table, { type Column } from '../../controls/Table.svelte';
  import { place } from '../../state/place.svelte';

  let { tests, selected }: { tests: ForwardTest[]; selected?: ForwardTest } = $props();

  const returnOf = ({ onTimeProfit, capital }: ForwardTest): number => onTimeProfit / capital;
  const columns: Column<ForwardTest>[] = [
    {
      ...{ key: 'return', label: 'Return', width: 64, sortKey: returnOf },
      title: 'The profit of the decisions that were made on time, over the capital',
    },
  ];
</script>

<Table
  label="Forward tests"
  noun="Test"
  rows={tests}
  {columns}
  {selected}
  bind:listing={place.lists.forward}
  onselect={({ name }) => (place.followed = name)}
>
  {#snippet cell(test)}
    <span class={toneOf(test.onTimeProfit)}>{signed(returnOf(test), (value) => percent(value, 2))}</span>
  {/snippet}
  {#snippet about(test)}
    <ForwardState {test} />
    <span class="truncate">{describeNow(test)}</span>
  {/snippet}
</Table>
