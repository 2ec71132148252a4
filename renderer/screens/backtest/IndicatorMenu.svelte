<!-- @component Adds formulas to the chart, and takes them off. -->
<script lang="ts">
  import ChartSpline from '@lucide/svelte/icons/chart-spline';
  import { MOST_CHART_FORMULAS } from '../../../src/contract/chart';
  import type { Inspection } from '../../../src/contract/inspection';
  import Flyout from '../../controls/Flyout.svelte';
  import { query } from '../../state/calls';
  import { chartLook } from '../../state/chart-look.svelte';
  import { formulaTerms } from '../../state/formulas.svelte';
  import { indicators } from '../../state/indicators.svelte';
  import IndicatorRow from './IndicatorRow.svelte';

  const EXAMPLES = ['sma(close, 50)', 'bbUpper(close, 20)', 'rsi(close, 14)', 'atr(14)'];
  const SAMPLE = 40;

  let { dataset, inputs }: { dataset: string; inputs: Inspection['inputs'] } = $props();
  const terms = formulaTerms(() => dataset);
  const { all } = $derived(indicators);
  const undrawn = $derived(inputs.filter(({ formula }) => !all.some((one) => one.formula === formula)));

  /** One that mostly stays near the close belongs on the prices. */
  async function followsPrices(formula: string): Promise<boolean> {
    const request = { dataset, formula: `abs((${formula}) / close - 1) < 0.25`, points: SAMPLE };
    const values = (await query('checkFormula', request).catch(() => null))?.values.filter(Number.isFinite) ?? [];
    return values.filter(Boolean).length > 0.75 * values.length;
  }

  async function add(formula: string): Promise<void> {
    const onPrices = await followsPrices(formula);
    const others = indicators.all.filter((one) => one.formula !== formula);
    // Whoever adds a pane wants to see it, however low the window.
    if (!onPrices) chartLook.isFolded[formula] = false;
    indicators.all = [...others, { formula, onPrices }].slice(0, MOST_CHART_FORMULAS);
  }
</script>

<Flyout label="Indicators" look="button quiet" align="start">
  {#snippet trigger()}<ChartSpline size={14} /> <span class="wide" title="Indicators">Indicators</span>{all.length > 0
      ? ` (${all.length})`
      : ''}{/snippet}
  <div class="stack small">
    <ul>
      {#if all.length < MOST_CHART_FORMULAS}
        <IndicatorRow {dataset} terms={terms.current} label="New indicator" onchange={({ formula }) => add(formula)} />
      {:else}
        <li class="muted">The chart takes {MOST_CHART_FORMULAS}. Remove one to add another.</li>
      {/if}
      {#each all as indicator, index (index)}
        <IndicatorRow
          {dataset}
          {indicator}
          terms={terms.current}
          label="Indicator {index + 1}"
          onchange={(changed) => (indicators.all = all.with(index, changed))}
          onremove={() => (indicators.all = all.toSpliced(index, 1))}
        />
      {/each}
    </ul>
    {#if all.length === 0}
      <p class="row examples">
        {#each EXAMPLES as example (example)}
          <button class="link" onclick={() => add(example)}>{example}</button>
        {/each}
      </p>
    {/if}
    {#if undrawn.length > 0 && all.length < MOST_CHART_FORMULAS}
      <p class="row inputs" role="group" aria-label="The model's inputs">
        <span class="muted">The model's inputs:</span>
        {#each undrawn as { name, formula } (name)}
          <button class="link truncate" onclick={() => add(formula)}>{formula}</button>
        {/each}
      </p>
    {/if}
    <p class="muted">
      Lengths count the dataset's own bars at every zoom, as the agent's inputs do. For daily bars, write
      <span class="formula">on("1d", x)</span>.
    </p>
  </div>
</Flyout>

<style>
  .stack {
    gap: 8px;
    width: 420px;
  }
  ul {
    display: grid;
    gap: 4px;
    list-style: none;
  }
  .inputs {
    flex-wrap: wrap;
    gap: 2px 10px;
    max-height: 120px;
    overflow: hidden auto;
  }
  .examples {
    gap: 14px;
  }
</style>
