<!-- @component The user's own rules that a study is to be shown beside. -->
<script lang="ts">
  import { MOST_AGAINST } from '../../../src/contract/rivals';
  import InputRow from '../../controls/InputRow.svelte';
  import { isDraftOfBasket, search } from '../../state/draft.svelte';
  import { formulaTerms } from '../../state/formulas.svelte';

  let { dataset }: { dataset: string } = $props();
  const terms = formulaTerms(() => dataset);

  function replace(index: number, formula = ''): void {
    search.against = [...new Set(search.against.toSpliced(index, 1, formula))].filter(Boolean);
  }
</script>

<section aria-label="Rivals">
  <h2 class="muted small">Rivals</h2>
  <ul>
    {#each search.against as formula, index (index)}
      <InputRow
        {dataset}
        {formula}
        isRule
        terms={terms.current}
        label="Rival {index + 1}"
        onchange={(text) => replace(index, text)}
        onremove={() => replace(index)}
      />
    {/each}
    {#if search.against.length < MOST_AGAINST}
      <InputRow {dataset} isRule terms={terms.current} label="New rival" onchange={(text) => replace(Infinity, text)} />
    {/if}
  </ul>
  <p class="muted small">
    {isDraftOfBasket()
      ? 'Equal weight, equal risk and the momentum rule'
      : 'Buy and hold, a trend rule, a reversal rule and ridge'} are always shown. A rule's value is its position, from −1
    to 1.
  </p>
</section>

<style>
  ul {
    display: grid;
    gap: 4px;
  }
  ul :global(li) {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 0 22px;
    align-items: center;
    gap: 0 3px;
  }
</style>
