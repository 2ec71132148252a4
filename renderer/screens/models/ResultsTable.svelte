<!-- @component Results in columns: one model's ranges, or several models' test ranges. -->
<script lang="ts">
  import type { MetricName, Metrics } from '../../../src/contract/metrics';
  import type { AccountConfig } from '../../../src/contract/results';
  import { METRICS } from '../../../src/presentation/metrics';
  import { benchmarkOf } from '../../../src/presentation/results';
  import Figure from '../../controls/Figure.svelte';
  import Hint from '../../controls/Hint.svelte';

  const ROWS: MetricName[] = [
    'netProfit',
    'totalReturn',
    'grossProfit',
    'sharpe',
    'maxDrawdown',
    'trades',
    'winRate',
    'exposure',
  ];

  interface Column {
    title: string;
    note: string;
    accounting: AccountConfig;
    metrics: Metrics | null;
    buyAndHold: Metrics | null;
    /** Figures that are no result are drawn without colour. */
    isResult: boolean;
  }
  let { columns }: { columns: Column[] } = $props();
  const benchmarks = $derived([...new Set(columns.map(({ accounting }) => benchmarkOf(accounting)))]);
  /** Said once where it can be, so that the test range fits a narrow pane. */
  const shared = $derived(
    columns.every(({ accounting }) => accounting.currency === columns[0].accounting.currency)
      ? columns[0].accounting.currency
      : null,
  );
</script>

{#snippet cells(name: MetricName, of: 'metrics' | 'buyAndHold')}
  {#each columns as { title, accounting: { currency }, isResult, [of]: metrics } (title)}
    <td class="figure">
      {#if metrics}
        <Figure {name} {metrics} plain={!isResult || of === 'buyAndHold'} />
        {#if METRICS[name].unit === 'money' && !shared}<span class="muted small">{currency}</span>{/if}
        {#if name === 'totalReturn' && metrics.ruinedAt}<span class="muted small">(ruined)</span>{/if}
      {:else}
        <span class="muted">none</span>
      {/if}
    </td>
  {/each}
{/snippet}

<table aria-label="Results">
  <thead>
    <tr>
      <td class="muted small">{shared && `In ${shared}`}</td>
      {#each columns as { title, note } (title)}<th class="figure"><strong>{title}</strong><br />{note}</th>{/each}
    </tr>
  </thead>
  <tbody>
    {#each ROWS as name (name)}
      <tr>
        <th scope="row"><Hint text={METRICS[name].definition}>{METRICS[name].label}</Hint></th>
        {@render cells(name, 'metrics')}
      </tr>
    {/each}
    <tr>
      <th scope="row">
        <Hint
          text={benchmarks
            .map(({ label, holds, terms }) => `${label}: the return of ${holds}, with ${terms}.`)
            .join(' ')}
        >
          {benchmarks.map(({ label }) => label).join(' or ')}
        </Hint>
      </th>
      {@render cells('totalReturn', 'buyAndHold')}
    </tr>
  </tbody>
</table>

<style>
  strong {
    color: var(--text);
  }
  thead th {
    font-weight: 400;
  }
  [scope='row'] {
    white-space: nowrap;
  }
</style>
