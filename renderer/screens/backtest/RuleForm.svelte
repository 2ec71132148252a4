<script lang="ts">
  import FormulaField from '../../controls/FormulaField.svelte';
  import FormulaMistake from '../../controls/FormulaMistake.svelte';
  import NameSelect from '../../controls/NameSelect.svelte';
  import { openBacktest, shown } from '../../state/backtest.svelte';
  import { query } from '../../state/calls';
  import { formulaCheck, formulaTerms } from '../../state/formulas.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';

  const EXAMPLES = {
    'Moving average crossover': 'sign(sma(close, 50) - sma(close, 200))',
    'Breakout, long only': 'hold(close > highest(high, 55)[1], close < lowest(low, 20)[1])',
    'RSI reversal': 'rsi(close, 14) < 30 ? 1 : rsi(close, 14) > 70 ? -1 : 0',
  };

  let { rule = $bindable(), dataset: first, ondone }: { rule: string; dataset: string; ondone: () => void } = $props();

  const id = $props.id();
  let dataset = $derived(first);
  let isUnfinished = $state(false);
  const terms = formulaTerms(() => dataset);
  const check = formulaCheck(() => ({ dataset, formula: rule }));
  const mistake = $derived(isUnfinished ? null : check.current?.mistake);

  const opening = new Remote<void>();
  const test = () =>
    opening.load(async () => {
      const source = { kind: 'rule', rule: rule.trim(), dataset } as const;
      if ((await query('checkFormula', { dataset, formula: source.rule })).mistake) return;
      ondone();
      // A rule that is being refined keeps the costs that were entered for it.
      if (shown.source?.kind === 'rule' && shown.source.dataset === dataset) shown.source = source;
      else openBacktest(source);
    });
</script>

<div class="stack small">
  <p class="muted">
    A formula gives the position at each close, from −1 (short) to 1 (long). Each rule that you test counts as a trial.
  </p>
  <div>
    <FormulaField
      bind:value={rule}
      bind:isUnfinished
      label="Rule"
      terms={terms.current}
      placeholder="Type a formula, or start from an example"
      mistakeId={mistake ? id : undefined}
      onenter={test}
    />
    {#if mistake}<FormulaMistake {id} formula={rule} {mistake} onmend={(mended) => (rule = mended)} />{/if}
  </div>
  <p class="row examples">
    <span class="muted">Examples</span>
    {#each Object.entries(EXAMPLES) as [name, example] (name)}
      <button class="link" title={example} onclick={() => (rule = example)}>{name}</button>
    {/each}
  </p>
  {#if opening.error}<p class="loss" role="alert">{opening.error}</p>{/if}
  <div class="row">
    <label class="row">
      <span class="muted">Bars to trade</span>
      <NameSelect bind:value={dataset} items={library.datasets} />
    </label>
    <button
      class="button primary"
      disabled={!rule.trim() || Boolean(mistake)}
      title={rule.trim() ? mistake && 'Correct the formula first' : 'Type a rule first'}
      onclick={test}
    >
      Test the rule
    </button>
  </div>
</div>

<style>
  .stack {
    gap: 10px;
    width: 480px;
  }
  .examples {
    gap: 12px;
  }
  label {
    flex: 1;
    min-width: 0;
    white-space: nowrap;
  }
</style>
