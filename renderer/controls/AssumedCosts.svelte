<!-- @component Says which of a basket's members have assumed costs that no one setting can confirm, and where to state them. -->
<script lang="ts">
  import { type AccountConfig, confirmableCosts, eachAccount, guessedCosts } from '../../src/contract/results';
  import { listed } from '../../src/presentation/format';
  import { showDataset } from '../state/scan.svelte';
  import Notice from './Notice.svelte';

  let { accounting, dataset }: { accounting: AccountConfig; dataset: string } = $props();

  const symbols = $derived.by(() => {
    const [confirmable, accounts] = [confirmableCosts(accounting), eachAccount(accounting)];
    const isLeft = (member: number) => guessedCosts(accounts[member]).some((cost) => !confirmable.includes(cost));
    return (accounting.portfolio?.members ?? []).filter((_, member) => isLeft(member)).map(({ symbol }) => symbol);
  });
</script>

{#if symbols.length > 0}
  <Notice tone="warning">
    Costs are assumed for {listed(symbols, 4)}. Enter one value for every member here, or
    <button type="button" class="link" onclick={() => showDataset(dataset)}>state each one's in Data</button>.
  </Notice>
{/if}
