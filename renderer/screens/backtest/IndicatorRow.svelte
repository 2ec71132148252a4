<!-- @component One formula of the chart, and where it is drawn. With no `indicator` it adds a new one. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { ChartFormula } from '../../../src/contract/chart';
  import type { FormulaTerm } from '../../../src/contract/formulas';
  import FormulaField from '../../controls/FormulaField.svelte';
  import FormulaMistake from '../../controls/FormulaMistake.svelte';
  import { query } from '../../state/calls';
  import { formulaCheck } from '../../state/formulas.svelte';

  interface Props {
    dataset: string;
    terms: FormulaTerm[];
    label: string;
    placeholder?: string;
    indicator?: ChartFormula;
    onchange: (indicator: ChartFormula) => void;
    onremove?: () => void;
  }
  let {
    dataset,
    terms,
    label,
    placeholder = 'Add a formula, such as ema(close, 20)',
    indicator,
    onchange,
    onremove,
  }: Props = $props();

  const id = $props.id();
  const formula = $derived(indicator?.formula ?? '');
  let text = $derived(formula);
  let isUnfinished = $state(false);
  const check = formulaCheck(() => ({ dataset, formula: text }));
  const mistake = $derived(isUnfinished ? null : check.current?.mistake);

  async function commit(): Promise<void> {
    const typed = text.trim();
    if (typed === '' || typed === formula) return;
    // The chart has its own bars, so a dataset that has since been renamed only goes unchecked.
    const checked = await query('checkFormula', { dataset, formula: typed }).catch(() => null);
    if (checked?.mistake) return;
    if (!indicator) text = '';
    onchange({ onPrices: false, ...indicator, formula: typed });
  }
</script>

<li>
  <FormulaField
    bind:value={text}
    bind:isUnfinished
    {label}
    {terms}
    {placeholder}
    mistakeId={mistake ? id : undefined}
    onenter={commit}
    onleave={indicator && commit}
  />
  {#if indicator}
    <select
      aria-label="Place of {formula}"
      bind:value={() => indicator.onPrices, (onPrices) => onchange({ formula, onPrices })}
    >
      <option value={true}>On prices</option>
      <option value={false}>Own pane</option>
    </select>
    <button class="button quiet" aria-label="Remove {formula}" title="Remove" onclick={onremove}>
      <X size={13} />
    </button>
  {:else}
    <button
      class="button add"
      disabled={!text.trim() || Boolean(mistake)}
      title={text.trim() ? mistake && 'Correct the formula first' : 'Type a formula first'}
      onclick={commit}
    >
      Add
    </button>
  {/if}
  {#if mistake}
    <FormulaMistake
      {id}
      formula={text}
      {mistake}
      onmend={(mended) => {
        text = mended;
        void commit();
      }}
    />
  {/if}
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 104px 24px;
    align-items: center;
    gap: 0 6px;
  }
  .add {
    grid-column: 2 / -1;
  }
</style>
