<!-- @component The queue, the runs that can be resumed, and the past ones. -->
<script lang="ts" module>
  import type { Job } from '../../../src/contract/jobs';
  import { percentDone } from '../../../src/presentation/format';
  import { fractionOf, type Run } from '../../state/runs';

  export interface RunRow extends Pick<Run, 'name' | 'dataset' | 'preset' | 'model'> {
    /** A run's name, or an experiment's job. */
    key: string | number;
    status: string;
  }

  const percent = (fraction?: number | null): string =>
    typeof fraction === 'number' ? `, ${percentDone(fraction)}` : '';

  function experimentState({ status, answer, progress, stoppedBy }: Job): string {
    if (!answer) return status === 'queued' ? 'Waiting' : `Running${percent(progress?.fraction)}`;
    return stoppedBy ? 'Stopped' : answer.ok ? 'Finished' : 'Failed';
  }

  export const runRows = (runs: Run[], experiments: Job<'paperExperiment'>[]): RunRow[] => [
    ...experiments.map((job) => ({
      key: job.id,
      name: "The paper's experiment",
      dataset: job.input.dataset,
      preset: 'all seven',
      status: experimentState(job),
    })),
    ...runs.map((run) => ({ ...run, key: run.name, status: run.state + percent(fractionOf(run)) })),
  ];
</script>

<script lang="ts">
  import { timeColumn } from '../../controls/columns';
  import Table, { type Column } from '../../controls/Table.svelte';
  import { place } from '../../state/place.svelte';

  let { rows, selected }: { rows: RunRow[]; selected?: RunRow['key'] } = $props();

  const words = (key: 'dataset' | 'preset', label: string, width: number, from: number): Column<RunRow> => ({
    ...{ key, label, width, from, isWords: true },
    sortKey: (row) => row[key],
    text: (row) => row[key],
  });
  const columns: Column<RunRow>[] = [
    { key: 'status', label: 'State', width: 116, isWords: true, sortKey: ({ status }) => status },
    words('dataset', 'Dataset', 170, 570),
    words('preset', 'Preset', 96, 740),
    timeColumn('Saved', ({ model }: RunRow) => model?.createdAt, 860),
  ];
</script>

<Table
  label="Runs"
  noun="Run"
  {rows}
  {columns}
  keyOf={({ key }) => key}
  selected={rows.find(({ key }) => key === selected)}
  bind:listing={place.lists.runs}
  onselect={({ key }) => (place.run = key)}
>
  {#snippet cell({ status })}
    <span class={['small', status.startsWith('Failed') && 'loss', status === 'Finished' && 'muted']}>{status}</span>
  {/snippet}
</Table>
