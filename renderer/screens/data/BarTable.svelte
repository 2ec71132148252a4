<!-- @component A few bars, as they would be stored. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Bar } from '../../../src/contract/datasets';
  import { dateAt } from '../../../src/contract/trading-dates';
  import { COLUMN_ROLES } from '../../../src/presentation/labels';
  import { formatBarTime } from '../../../src/presentation/times';

  interface Props {
    label: string;
    rows: Bar[];
    dateShift?: number;
    /** A last cell for each row. */
    mark?: Snippet<[row: number]>;
  }
  let { label, rows, dateShift, mark }: Props = $props();
  const VALUES = ['open', 'high', 'low', 'close', 'volume'] as const;
</script>

<table aria-label={label}>
  <thead>
    <tr>
      <th>{dateShift === undefined ? 'Time (UTC)' : 'Trading date'}</th>
      {#each VALUES as value (value)}<th class="figure">{COLUMN_ROLES[value]}</th>{/each}
      {#if mark}<th>Bar</th>{/if}
    </tr>
  </thead>
  <tbody>
    {#each rows as bar, row (row)}
      <tr>
        <td class="truncate">{dateShift === undefined ? formatBarTime(bar.time) : dateAt(bar.time, dateShift)}</td>
        {#each VALUES as value (value)}<td class="figure">{bar[value] ?? '—'}</td>{/each}
        {#if mark}<td>{@render mark(row)}</td>{/if}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: auto;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    max-width: 240px;
    padding: 4px 8px;
  }
</style>
