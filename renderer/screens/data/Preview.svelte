<!-- @component The first rows of a file, as they are written and as they will be read. -->
<script lang="ts">
  import type { ColumnRole } from '../../../src/contract/importing';
  import type { Output } from '../../../src/contract/operations';
  import { formatInterval } from '../../../src/contract/time';
  import { sketchChart } from '../../../src/presentation/charts/dataset';
  import { COLUMN_ROLES } from '../../../src/presentation/labels';
  import SmallChart from '../../chart/SmallChart.svelte';
  import Notice from '../../controls/Notice.svelte';
  import BarTable from './BarTable.svelte';
  import Report from './Report.svelte';

  let { preview, onrole }: { preview: Output<'previewImport'>; onrole: (column: number, role: ColumnRole) => void } =
    $props();
  const { columns, problem, read } = $derived(preview);
</script>

{#if problem}<Notice tone="error">{problem}</Notice>{/if}

{#if columns.length > 0}
  <section>
    <h3>As written</h3>
    <div class="scrolls">
      <table aria-label="As written">
        <thead>
          <tr>
            {#each columns as { name, role }, index (index)}
              <th>
                <select
                  aria-label="Role of {name}"
                  value={role}
                  disabled={preview.basket?.isWide}
                  onchange={(event) => onrole(index, event.currentTarget.value as ColumnRole)}
                >
                  {#each Object.entries(COLUMN_ROLES) as [value, label] (value)}<option {value}>{label}</option>{/each}
                </select>
                <p class="truncate">{name}</p>
              </th>
            {/each}
          </tr>
        </thead>
        <tbody>
          {#each columns[0].cells.keys() as row (row)}
            <tr>
              {#each columns as { cells, role }, index (index)}
                <td class={['truncate', role === 'ignore' && 'muted']}>{cells[row]}</td>
              {/each}
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
  </section>
{/if}

{#if read}
  <section>
    <h3>
      As it will be read <span class="muted">
        · {read.interval === null ? 'ticks' : `${formatInterval(read.interval)} bars`}, oldest of the first rows
      </span>
    </h3>
    <div class="result">
      <BarTable label="As it will be read" rows={read.rows} dateShift={read.dateShift} />
      <figure class="chart" aria-label="Chart of the first rows">
        <SmallChart chart={sketchChart(read.sketch, read.dateShift)} fills />
      </figure>
    </div>
  </section>
  <section>
    <h3>Found in the first rows</h3>
    <Report notes={read.notes} warnings={read.warnings} />
  </section>
{/if}

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  h3 span {
    font-weight: 400;
  }
  .scrolls {
    overflow-x: auto;
  }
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
  th:has(select) {
    min-width: 112px;
    padding-inline: 0 6px;
    color: var(--text);
  }
  th p {
    padding: 4px 8px 0;
    color: var(--muted);
  }
  .result {
    display: flex;
    flex-wrap: wrap;
    gap: 16px;
  }
  .chart {
    display: flex;
    flex: 1 1 300px;
    min-width: 0;
    height: 190px;
  }
</style>
