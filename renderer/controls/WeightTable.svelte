<!-- @component The position and the weight of each member of a basket at one close. -->
<script lang="ts" generics="Member extends { symbol: string; position: number; weight: number }">
  import { formatWeight } from '../../src/presentation/contributions';
  import { fixed, signed } from '../../src/presentation/format';
  import Hint from './Hint.svelte';

  let { members, onchoose }: { members: Member[]; onchoose?: (member: Member) => void } = $props();
</script>

<table class="small" aria-label="Weights">
  <thead>
    <tr>
      <th>Symbol</th>
      <th class="figure"><Hint text="What was decided for this member alone, from −1 to 1.">Position</Hint></th>
      <th class="figure"><Hint text="The fraction of capital that the allocation gives it.">Weight</Hint></th>
    </tr>
  </thead>
  <tbody>
    {#each members as member (member.symbol)}
      <tr>
        <th scope="row">
          {#if onchoose}<button class="link" onclick={() => onchoose(member)}>
              {member.symbol}
            </button>{:else}{member.symbol}{/if}
        </th>
        <td class="figure muted">{signed(member.position, (value) => fixed(value, 2))}</td>
        <td class="figure">{formatWeight(member.weight)}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  th,
  td {
    padding: 2px 0;
    overflow-wrap: anywhere;
  }
  tbody :is(th, td) {
    border: 0;
  }
</style>
