<!-- @component Trades a formula on a dataset. -->
<script lang="ts">
  import SquareFunction from '@lucide/svelte/icons/square-function';
  import type { Dataset } from '../../../src/contract/datasets';
  import Flyout from '../../controls/Flyout.svelte';
  import { shown } from '../../state/backtest.svelte';
  import { library } from '../../state/library.svelte';
  import RuleForm from './RuleForm.svelte';

  let props: { dataset?: Dataset } = $props();
  const dataset = $derived((props.dataset ?? library.datasets.at(0))?.name);
  const current = $derived(shown.source?.kind === 'rule' ? shown.source.rule : '');
  /** It outlasts the flyout, so that a click beside it loses nothing. */
  let rule = $derived(current);
  let open = $state(false);
</script>

<Flyout label="A rule" bind:open>
  {#snippet trigger()}<SquareFunction size={14} /> {current ? 'Edit the rule' : 'Test a rule'}{/snippet}
  {#if dataset}
    <RuleForm bind:rule {dataset} ondone={() => (open = false)} />
  {:else}
    <p class="small">First import the bars that it is to trade, on the Data screen.</p>
  {/if}
</Flyout>
