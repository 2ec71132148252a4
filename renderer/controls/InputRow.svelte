<!-- @component One formula of the list of inputs, with its plot or its mistake. With no `onremove` it adds a new one. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { FormulaTerm } from '../../src/contract/formulas';
  import { formulaCheck } from '../state/formulas.svelte';
  import FormulaField from './FormulaField.svelte';
  import FormulaMistake from './FormulaMistake.svelte';
  import InputPlot from './InputPlot.svelte';

  const PLOT_POINTS = 64;

  interface Props {
    dataset: string;
    terms: FormulaTerm[];
    label: string;
    formula?: string;
    /** It is a position and no input, and has no plot. */
    isRule?: boolean;
    /** On Enter, and when the field is left. */
    onchange: (formula: string) => void;
    onremove?: () => void;
  }
  let { dataset, terms, label, formula = '', isRule = false, onchange, onremove }: Props = $props();

  const id = $props.id();
  let text = $derived(formula);
  let isUnfinished = $state(false);
  const check = formulaCheck(() => ({ dataset, formula: text, ...(!isRule && { as: 'input' }), points: PLOT_POINTS }));
  const mistake = $derived(isUnfinished ? null : check.current?.mistake);

  function commit(): void {
    const typed = text.trim();
    text = formula;
    if (typed !== formula) onchange(typed);
  }

  function mend(mended: string): void {
    text = mended;
    if (onremove) commit();
  }
</script>

<li>
  <FormulaField
    bind:value={text}
    bind:isUnfinished
    {label}
    {terms}
    placeholder={isRule ? 'Add a rule, such as close > sma(close, 200)' : 'Add a formula, such as rsi(close, 14)'}
    mistakeId={mistake ? id : undefined}
    onenter={commit}
    onleave={() => document.hasFocus() && commit()}
  />
  <span>
    {#if check.current && !isRule}<InputPlot check={check.current} />{/if}
  </span>
  {#if onremove}
    <button type="button" class="button quiet" aria-label="Remove {formula}" title="Remove" onclick={onremove}>
      <X size={13} />
    </button>
  {/if}
  {#if mistake}
    <FormulaMistake {id} formula={text} {mistake} onmend={mend} />
  {:else if check.current && !check.current.mistake && check.current.warmUp === null}
    <p class="small" role="status">It has no value at any bar. Shorten its windows, or check for a division by zero.</p>
  {/if}
</li>

<style>
  p {
    grid-column: 1 / -1;
    padding: 2px 0 4px 10px;
    color: var(--warning);
  }
</style>
