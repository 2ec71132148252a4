<script lang="ts">
  import { METRICS } from '../../../src/presentation/metrics';
  import { timeColumn } from '../../controls/columns';
  import Figure from '../../controls/Figure.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import StudyState from '../../controls/StudyState.svelte';
  import Table, { type Column } from '../../controls/Table.svelte';
  import { openBacktest } from '../../state/backtest.svelte';
  import { place } from '../../state/place.svelte';
  import { type Entry, isActive, stateOf } from '../../state/studies.svelte';

  let { entries, selected }: { entries: Entry[]; selected?: Entry } = $props();

  const figure = (key: 'totalReturn' | 'sharpe', label: string, width: number, from?: number): Column<Entry> => ({
    ...{ key, label, width, from },
    title: `On the joined test ranges. ${METRICS[key].definition}`,
    sortKey: ({ row }) => row?.metrics?.[key],
  });
  const columns: Column<Entry>[] = [
    timeColumn('Begun', ({ row }: Entry) => row?.createdAt, 460),
    { key: 'verdict', label: 'Verdict', width: 84, sortKey: stateOf, isWords: true },
    figure('totalReturn', 'Return', 72),
    figure('sharpe', 'Sharpe', 52, 310),
  ];
</script>

<Table
  label="Studies"
  noun="Study"
  rows={entries}
  {columns}
  {selected}
  bind:listing={place.lists.studies}
  onselect={({ name }) => (place.study = name)}
  onopen={({ name, row }) => row?.finished && openBacktest({ kind: 'study', study: name })}
>
  {#snippet cell(entry, key)}
    {const { row, job } = $derived(entry)}
    {#if key === 'verdict'}
      <StudyState {entry} />
    {:else if row?.metrics}
      <Figure name={key as 'totalReturn' | 'sharpe'} metrics={row.metrics} />
    {:else if row && key === 'totalReturn' && !isActive(job)}
      <span class="muted small" title="Runs done">{row.runs.done} of {row.runs.total}</span>
    {/if}
  {/snippet}
  {#snippet about({ row, job })}
    {#if row}
      <SimulatedBadge of={row.dataset} />
      <span class="truncate">{row.presets.join(', ')} on {row.dataset.name}</span>
    {:else if job && 'dataset' in job.input}
      <span class="truncate">on {job.input.dataset}</span>
    {/if}
  {/snippet}
</Table>
