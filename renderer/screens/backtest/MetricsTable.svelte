<!-- @component Every metric for a few accounts, in three tables that stand side by side where there is room. -->
<script lang="ts" module>
  import type { MetricName, Metrics } from '../../../src/contract/metrics';
  import type { Judgement } from '../../../src/contract/verdict';
  import { markRuin, METRICS, metricsShown } from '../../../src/presentation/metrics';

  export interface Column {
    label: string;
    /** Says how far its figures can be trusted. */
    role: string;
    metrics: Metrics;
    isResult?: boolean;
    /** It is the range that the screen is on. */
    isChosen?: boolean;
    /** Null where it has none, since it is in sample. */
    judgement?: Judgement | null;
  }

  const NAMES = Object.keys(METRICS) as MetricName[];
  const PROFIT = NAMES.slice(0, NAMES.indexOf('sharpe'));
  const RISK: MetricName[] = [
    'sharpe',
    'sortino',
    'calmar',
    'maxDrawdown',
    'maxDrawdownMoney',
    'drawdownDays',
    'peakLeverage',
  ];
  const GROUPS = { Profit: PROFIT, Risk: RISK, Trading: NAMES.filter((name) => ![...PROFIT, ...RISK].includes(name)) };
</script>

<script lang="ts">
  import Figure from '../../controls/Figure.svelte';
  import Hint from '../../controls/Hint.svelte';
  import Name from '../../controls/Name.svelte';
  import Verdict from '../../controls/Verdict.svelte';

  let { columns, currency }: { columns: Column[]; currency: string } = $props();
  const shown = $derived(metricsShown(columns.map(({ metrics }) => metrics)));
</script>

<div role="group" aria-label="Metrics">
  {#each Object.entries(GROUPS) as [group, names] (group)}
    <table aria-label={group}>
      <thead>
        <tr>
          <th>{group}{group === 'Profit' && currency ? `, ${currency}` : ''}</th>
          {#each columns as { label, role, metrics, isResult, isChosen = isResult }, index (index)}
            <th class={['figure', { isChosen }]}>
              <Hint text="{label}: {role}.">
                <span class="label"><Name name={label} /></span>{markRuin('', metrics)}
              </Hint>
            </th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#if group === 'Profit' && columns.some(({ judgement }) => judgement !== undefined)}
          <tr>
            <th scope="row">Verdict</th>
            {#each columns as { judgement }, index (index)}
              <td class="figure">
                {#if judgement}<Verdict {judgement} small />{:else if judgement === null}In sample{/if}
              </td>
            {/each}
          </tr>
        {/if}
        {#each names.filter((name) => shown.includes(name)) as name (name)}
          <tr>
            <th scope="row"><Hint text={METRICS[name].definition}>{METRICS[name].label}</Hint></th>
            {#each columns as { metrics, isResult, isChosen = isResult }, index (index)}
              <td class={['figure', { isChosen }]}><Figure {name} {metrics} plain={!isResult} /></td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 8px 20px;
    padding: 0 16px 4px;
  }
  table {
    flex: auto;
    width: auto;
    font-size: 11.5px;
  }
  th,
  td {
    padding: 2px 0 2px 8px;
    font-size: inherit;
    white-space: nowrap;
  }
  tbody :is(th, td) {
    border: 0;
  }
  thead th {
    padding-top: 4px;
  }
  th:first-child {
    padding-left: 0;
  }
  .label {
    display: inline-block;
    max-width: 150px;
    vertical-align: bottom;
  }
  td:not(.isChosen) {
    color: var(--muted);
  }
  th.isChosen,
  td.isChosen {
    color: var(--text);
    font-weight: 600;
  }
</style>
