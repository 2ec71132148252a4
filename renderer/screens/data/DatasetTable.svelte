<script lang="ts">
  import { proposalCount } from '../../../src/contract/baskets';
  import type { Dataset } from '../../../src/contract/datasets';
  import { isSeries } from '../../../src/contract/joins';
  import type { Worded } from '../../../src/contract/messages';
  import { formatInterval } from '../../../src/contract/time';
  import { dateShiftOf } from '../../../src/contract/trading-dates';
  import { counted, grouped } from '../../../src/presentation/format';
  import { formatBar, formatMinute } from '../../../src/presentation/times';
  import Badge from '../../controls/Badge.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import Table, { type Column } from '../../controls/Table.svelte';
  import { go, place } from '../../state/place.svelte';

  type Row = Worded<Dataset>;
  let { datasets, selected }: { datasets: Row[]; selected?: Row } = $props();

  const end = (key: 'first' | 'last', label: string): Column<Row> => ({
    ...{ key, label, width: 152 },
    sortKey: (dataset) => Date.parse(dataset[key].time),
    text: (dataset) => formatBar(dataset[key].time, dateShiftOf(dataset), formatMinute),
  });
  const columns: Column<Row>[] = [
    { key: 'bars', label: 'Bars', width: 76, sortKey: ({ bars }) => bars, text: ({ bars }) => grouped(bars) },
    {
      ...{ key: 'interval', label: 'Interval', width: 60 },
      sortKey: ({ interval }) => interval ?? 0,
      text: ({ interval }) => formatInterval(interval),
    },
    end('first', 'First'),
    end('last', 'Last'),
    {
      ...{ key: 'source', label: 'Source', width: 280, isWords: true, from: 1200 },
      sortKey: ({ source }) => source,
      text: ({ source }) => source,
    },
    { key: 'actions', label: 'Actions', width: 48 },
  ];
</script>

<Table
  label="Datasets"
  noun="Dataset"
  rows={datasets}
  {columns}
  {selected}
  bind:listing={place.lists.datasets}
  onselect={({ name }) => (place.described = name)}
>
  {#snippet badges(dataset)}
    {const proposed = $derived(proposalCount(dataset))}
    <SimulatedBadge of={dataset} />
    {#if dataset.members}<Badge>Basket of {grouped(dataset.members.length)}</Badge>{/if}
    {#if isSeries(dataset)}<Badge>Series</Badge>{/if}
    {#if proposed > 0}<Badge tone="warning">{counted(proposed, 'jump')} to confirm</Badge>{/if}
    {#if dataset.leaks?.length}<Badge tone="warning">A column sees ahead</Badge>{/if}
  {/snippet}
  {#snippet cell({ name })}
    <button class="link" aria-label="Train on {name}" onclick={() => go('Train', { dataset: name })}>Train</button>
  {/snippet}
</Table>
