<!-- @component The result, which is the test range's alone, with its terms and whatever should temper it. -->
<script lang="ts">
  import { METRICS } from '../../../src/contract/metrics';
  import type { Model } from '../../../src/contract/models';
  import { RANGE_NAMES, type RangeResults } from '../../../src/contract/results';
  import Diagnoses from '../../controls/Diagnoses.svelte';
  import Figure from '../../controls/Figure.svelte';
  import Hint from '../../controls/Hint.svelte';
  import Notice from '../../controls/Notice.svelte';
  import Terms from '../../controls/Terms.svelte';
  import { formatMinute, formatRange, RANGE_LABELS } from '../../format';

  const LEADING = ['netProfit', 'totalReturn', 'sharpe', 'maxDrawdown', 'trades'] as const;

  let { results, model }: { results: RangeResults; model: Model } = $props();
  const { ranges, metrics, buyAndHold, accounting } = $derived(results);
  const hasChanged = $derived(
    RANGE_NAMES.some((range) => metrics[range]?.netProfit !== model.metrics[range]?.netProfit),
  );
</script>

<section class="stack" aria-label="Result">
  {#if ranges.test && metrics.test && buyAndHold.test}
    <div class="figures">
      <div class="range">
        <h2>Test range</h2>
        <p class="muted small">Never seen in training</p>
        <p class="muted small">{formatRange(ranges.test)}</p>
      </div>
      {#each LEADING as name (name)}
        <div role="group" aria-label={METRICS[name].label}>
          <p class="muted small"><Hint text={METRICS[name].definition}>{METRICS[name].label}</Hint></p>
          <p class="value">
            <Figure {name} metrics={metrics.test} />
            {#if METRICS[name].unit === 'money'}<span class="muted small">{accounting.currency}</span>{/if}
          </p>
          <p class="muted small">Buy and hold <Figure {name} metrics={buyAndHold.test} plain /></p>
        </div>
      {/each}
      <div class="terms"><Terms {accounting} /></div>
    </div>
  {:else}
    <Notice tone="warning">
      <strong>This model has no test range, so it has no result.</strong> Every figure below is from bars that it learned
      from or was chosen on. Train again with a split that holds some bars out.
    </Notice>
    <Terms {accounting} />
  {/if}
  {#each RANGE_NAMES as range (range)}
    {const ruinedAt = $derived(metrics[range]?.ruinedAt)}
    {#if ruinedAt}
      <Notice tone="error">
        <strong>Ruined in the {RANGE_LABELS[range].toLowerCase()} range.</strong> Equity reached zero at
        {formatMinute(ruinedAt)} UTC, and the account was closed out.
      </Notice>
    {/if}
  {/each}
  {#if hasChanged}<Notice tone="info">
      These figures differ from those in the model's file, which the Models screen lists: they are reckoned from the
      bars, with the dataset's costs, hours and adjustments as they are now.
    </Notice>{/if}
  <Diagnoses diagnoses={model.diagnoses} brief />
</section>

<style>
  section {
    gap: 6px;
    padding: 8px 16px;
    border-bottom: 1px solid var(--line);
  }
  .figures {
    display: flex;
    align-items: center;
    flex-wrap: wrap;
    gap: 6px clamp(20px, 2vw, 56px);
    white-space: nowrap;
  }
  .terms {
    flex: 1 1 250px;
    white-space: normal;
  }
  .range {
    padding-left: 10px;
    border-left: 2px solid var(--accent);
  }
  .value {
    font-size: 18px;
    font-weight: 600;
    line-height: 1.25;
  }
  .value span {
    font-weight: 400;
  }
</style>
