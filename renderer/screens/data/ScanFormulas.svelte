<!-- @component The formulas that a scan tests beside its usual inputs. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import FormulaField from '../../controls/FormulaField.svelte';
  import FormulaMistake from '../../controls/FormulaMistake.svelte';
  import { query } from '../../state/calls';
  import { formulaCheck, formulaTerms } from '../../state/formulas.svelte';

  let { dataset, formulas, onchange }: { dataset: string; formulas: string[]; onchange: (formulas: string[]) => void } =
    $props();

  const id = $props.id();
  let typed = $state('');
  let isUnfinished = $state(false);
  const terms = formulaTerms(() => dataset);
  const check = formulaCheck(() => ({ dataset, formula: typed }));
  const mistake = $derived(isUnfinished ? null : check.current?.mistake);

  async function add(): Promise<void> {
    const formula = typed.trim();
    // Any other failure is the scan's too, and it says so.
    const checked = await query('checkFormula', { dataset, formula }).catch(() => null);
    if (!checked?.mistake) onchange([...formulas, formula]);
  }
</script>

<div class="row formulas">
  <div class="field">
    <FormulaField
      bind:value={typed}
      bind:isUnfinished
      label="Formula"
      terms={terms.current}
      placeholder="A formula, such as rsi(close, 14)"
      mistakeId={mistake ? id : undefined}
      onenter={add}
    />
    {#if mistake}<FormulaMistake {id} formula={typed} {mistake} onmend={(mended) => (typed = mended)} />{/if}
  </div>
  <button
    class="button"
    disabled={!typed.trim() || Boolean(mistake)}
    title={typed.trim() ? mistake && 'Correct the formula first' : 'Type a formula first'}
    onclick={add}
  >
    Add to the scan
  </button>
  {#each formulas as formula, index (index)}
    <button class="button quiet" aria-label="Remove {formula}" onclick={() => onchange(formulas.toSpliced(index, 1))}>
      <span class="truncate">{formula}</span>
      <X size={12} />
    </button>
  {/each}
</div>

<style>
  .formulas {
    flex-wrap: wrap;
    align-items: start;
  }
  .field {
    width: 360px;
  }
  span {
    max-width: 320px;
  }
</style>
