<script lang="ts">
  import FileUp from '@lucide/svelte/icons/file-up';
  import Play from '@lucide/svelte/icons/play';
  import { onMount } from 'svelte';
  import type { Dataset } from '../../../src/contract/datasets';
  import { describeDataset } from '../../../src/presentation/datasets';
  import JobProgress from '../../controls/JobProgress.svelte';
  import Notice from '../../controls/Notice.svelte';
  import Screen from '../../controls/Screen.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { failureOf, jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import { resumableRuns } from '../../state/runs';
  import { studies } from '../../state/studies.svelte';
  import BasketCard from './BasketCard.svelte';
  import ForwardSummary from './ForwardSummary.svelte';
  import RecentWork, { recentWork } from './RecentWork.svelte';

  const sample = (kind: Dataset['sample']) => library.datasets.find((dataset) => dataset.sample === kind);
  const [simulated, real, basket] = $derived([sample('simulated'), sample('real'), sample('basket')]);

  onMount(() => studies.follow());
  const work = $derived(recentWork());
  const resumable = $derived(resumableRuns());
  const isLacking = $derived(library.datasetList.value !== null && !(simulated && real));
  const adding = $derived(jobs.named('addSamples').at(-1));
  const isAdding = $derived(adding !== undefined && adding.status !== 'ended');
  const problem = $derived((adding && failureOf(adding)?.message) ?? library.datasetList.error);

  async function runDemo(): Promise<void> {
    go('Train', { run: await jobs.start('demo', {}), dataset: simulated?.name ?? null });
  }
</script>

<Screen title="Start">
  <div class="stack page">
    <ForwardSummary />
    {#if work.length > 0}<RecentWork {work} />{:else}
      <div class="intro">
        <h2>Train an agent, then judge it on bars it has never seen</h2>
        <p class="muted">
          Holdout splits a market's history in time. The agent learns on the first part, its weights are chosen on the
          second, and only the last part counts as a result.
        </p>
      </div>
    {/if}

    {#if resumable.length > 0}
      <Notice tone="info">
        {resumable.length === 1 ? `The run ${resumable[0].name} is` : `${resumable.length} runs are`} unfinished, and can
        go on from a checkpoint.
        {#snippet action()}
          <button class="link" onclick={() => go('Train', { run: resumable[0].name })}>Show in Train</button>
        {/snippet}
      </Notice>
    {/if}

    <div class="cards">
      <section class="card stack lead" aria-label="Simulated sample">
        <h3 class="row">A market with a planted edge <SimulatedBadge of={{ simulated: true }} /></h3>
        <p class="muted">
          Made-up minute bars with a trend hidden in the noise. Watch an agent find it, then see each of its trades. Its
          profit says nothing about real markets.
        </p>
        {#if simulated}<p class="small">{describeDataset(simulated)}</p>{/if}
        <button class="button primary" onclick={runDemo}><Play size={13} /> Run the demo</button>
      </section>

      <section class="card stack" aria-label="Simulated basket"><BasketCard {basket} /></section>

      <section class="card stack" aria-label="Real sample">
        <h3>The S&P 500</h3>
        <p class="muted">Real daily bars. On a real market, no edge after costs is the likely answer.</p>
        {#if real}<p class="small">{describeDataset(real)}</p>{/if}
        <button
          class="button"
          disabled={!real}
          title={real ? undefined : 'This workspace lacks that sample'}
          onclick={() => go('Train', { dataset: real?.name })}
        >
          Set up a run
        </button>
      </section>

      <section class="card stack" aria-label="Your own data">
        <h3>Your own data</h3>
        <p class="muted">Bring bars from your broker or exchange. They stay on this computer.</p>
        <button class="button" onclick={() => go('Data')}><FileUp size={14} /> Import your data</button>
      </section>
    </div>

    <div class="status">
      {#if adding && isAdding}
        {#if isLacking}
          <p class="row">Adding the samples <JobProgress job={adding} /></p>{/if}
      {:else if library.datasetList.error || (isLacking && !library.datasetList.pending)}
        <Notice tone={problem ? 'error' : 'info'}>
          {problem ?? 'This workspace lacks a sample dataset.'}
          {#snippet action()}
            <button class="link" onclick={() => jobs.start('addSamples', {})}>Add the samples</button>
          {/snippet}
        </Notice>
      {/if}
    </div>
  </div>
</Screen>

<style>
  .page {
    gap: clamp(12px, 2.6vh, 24px);
    width: min(880px, 100%);
    margin: auto;
    padding: 24px;
  }
  .intro h2 {
    margin-bottom: 8px;
    font-size: 22px;
    letter-spacing: -0.015em;
  }
  .intro p {
    max-width: 620px;
    font-size: 14px;
  }
  .cards {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }
  .card {
    gap: 8px;
    padding: clamp(14px, 2.2vh, 20px) 20px;
  }
  .lead {
    border-color: var(--line-strong);
    background: var(--raised);
  }
  h3 {
    font-size: 14px;
  }
  .card p:last-of-type {
    margin-bottom: 8px;
  }
  .button {
    align-self: start;
    height: 32px;
    margin-top: auto;
  }
  .status {
    min-height: 36px;
  }
</style>
