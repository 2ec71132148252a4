<!-- @component A scan: its sentence, its findings and the heat map. It runs when it is opened. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import type { Request } from '../../../src/contract/operations';
  import type { Scan } from '../../../src/contract/scan';
  import { scanChart } from '../../../src/presentation/charts/scan';
  import { describeScan, findingsTable, scanSentence } from '../../../src/presentation/scan';
  import SmallChart from '../../chart/SmallChart.svelte';
  import CellTable from '../../controls/CellTable.svelte';
  import CostsAndSizing from '../../controls/CostsAndSizing.svelte';
  import JobProgress from '../../controls/JobProgress.svelte';
  import Notice from '../../controls/Notice.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { fillForm } from '../../state/recipes';
  import { Remote } from '../../state/remote.svelte';
  import { backtestRule, examination } from '../../state/scan.svelte';
  import ScanFormulas from './ScanFormulas.svelte';

  /** A strong effect shows in many inputs at once. */
  const FIRST_FINDINGS = 8;

  let { request }: { request: Request<'scan'> } = $props();
  const { dataset, settings = {}, feature = [] } = $derived(request);

  const scan = new Remote<Scan>();
  let jobId = $state<number>();
  const job = $derived(jobs.active.find(({ id }) => id === jobId));
  const run = () => scan.load(async () => jobs.outputOf<'scan'>((jobId = await jobs.start('scan', request))));
  onMount(() => {
    void run();
    return () => job && void jobs.stop(job.id);
  });

  const scanWith = (formulas: string[]) =>
    examination.open({ view: 'scan', request: { ...request, feature: formulas } });
  let showsAll = $state(false);
</script>

{#if scan.pending}
  <div class="row">
    {#if job}<JobProgress {job} />{/if}
  </div>
{:else if scan.error}
  <Notice tone="error">
    {scan.error}
    {#snippet action()}<button class="link" onclick={run}>Try again</button>{/snippet}
  </Notice>
{:else if scan.value}
  {const found = $derived(scan.value)}
  {const table = $derived(findingsTable(found))}
  {#each found.warnings as warning (warning)}<Notice tone="warning">{warning}</Notice>{/each}
  <section class="card stack" aria-label="What the scan found">
    <p class="answer">{scanSentence(found)}</p>
    <p class="muted small"><SimulatedBadge of={found.dataset} /> {describeScan(found)}</p>
    <div class="row">
      <CostsAndSizing accounting={found.accounting} />
      <button
        class="button push"
        onclick={() => examination.open({ view: 'power', request: { dataset, settings, feature } })}
      >
        Check the power
      </button>
    </div>
  </section>
  {#if found.findings.length > 0}
    <section class="card stack">
      <h3>Findings</h3>
      <CellTable
        label="Findings"
        table={{ ...table, rows: table.rows.slice(0, showsAll ? undefined : FIRST_FINDINGS) }}
      >
        {#snippet actions(row)}
          {const { rule, doubt, input, formula } = $derived(found.findings[row])}
          {#if !doubt}
            <button
              class="link"
              title={rule}
              aria-label="Backtest {rule}"
              onclick={() => backtestRule(dataset, rule, settings)}
            >
              Backtest
            </button>
            ·
            <button
              class="link"
              aria-label="Study with {input}"
              onclick={() => fillForm({ dataset, settings, feature: [formula] }, 'Studies')}
            >
              Study
            </button>
          {/if}
        {/snippet}
      </CellTable>
      <p class="muted small">
        {#if !showsAll && table.rows.length > FIRST_FINDINGS}
          <button class="link" onclick={() => (showsAll = true)}>Show all {table.rows.length}</button> ·
        {/if}
        Backtest judges the finding's rule on the later bars. Each backtest and each study counts as a trial.
      </p>
    </section>
  {/if}
{/if}

<section class="card stack">
  <h3>Inputs by horizon</h3>
  <ScanFormulas {dataset} formulas={feature} onchange={scanWith} />
  {#if scan.value && !scan.error}<SmallChart chart={scanChart(scan.value)} />
    <p class="muted small">
      Each figure is a t: the standard errors by which the input and the later return go together. In a blank cell, the
      input cancels out over that horizon.
    </p>{/if}
</section>
