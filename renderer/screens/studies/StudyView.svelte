<!-- @component One study: what can be done with it, its progress, and its report. -->
<script lang="ts">
  import FileDown from '@lucide/svelte/icons/file-down';
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import { untrack } from 'svelte';
  import type { Study } from '../../../src/contract/studies';
  import Empty from '../../controls/Empty.svelte';
  import JobProgress from '../../controls/JobProgress.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Name from '../../controls/Name.svelte';
  import Notice from '../../controls/Notice.svelte';
  import RefitButton from '../../controls/RefitButton.svelte';
  import RefitProgress from '../../controls/RefitProgress.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { desktop, query } from '../../state/calls';
  import { forward } from '../../state/forward.svelte';
  import { failureOf, jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import { lackOfDataset, studyAgain } from '../../state/recipes';
  import { Remote } from '../../state/remote.svelte';
  import { openBacktest } from '../../state/backtest.svelte';
  import Report from './Report.svelte';
  import { type Entry, isActive, studies } from '../../state/studies.svelte';

  const LOOK_EVERY_MS = 700;

  let { entry, ondelete }: { entry: Entry; ondelete: () => void } = $props();
  const { name, row, job } = $derived(entry);

  const opened = new Remote<Study>();
  const look = () => opened.load(() => query('peekStudy', { name }));
  const isRunning = $derived(job?.status === 'running');
  // Its row is new after whatever may have moved its verdict, and the models after whatever may have renamed its own.
  $effect(() => {
    void library.models;
    if (row) untrack(look);
  });
  $effect(() => {
    if (!isRunning) return;
    const timer = setInterval(() => opened.pending || look(), LOOK_EVERY_MS);
    return () => clearInterval(timer);
  });
  const study = $derived(opened.value);
  const isCurrent = $derived(!studies.list.pending && !opened.pending);
  const failure = $derived(job && !study?.finished ? failureOf(job) : null);

  /** What the last action did, in words. */
  const outcome = new Remote<string | null>();

  async function resume(): Promise<null> {
    await jobs.start('resumeStudy', { name });
    return null;
  }

  async function exportReport(): Promise<string | null> {
    const kinds = [{ name: 'Web pages', extensions: ['html'] }];
    const file = await desktop('pickDestination', { title: 'Export the report', kinds, fileName: `${name}.html` });
    // The dialog has already asked before replacing a file.
    return file && `Exported the report to ${(await query('exportStudy', { name, file, force: true })).file}.`;
  }
</script>

<section class="stack head" aria-label="Study">
  <div class="row">
    <h2 class="truncate" aria-label={name}><Name {name} /></h2>
    {#if study}<span class="muted truncate dataset">on {study.dataset.name}</span><SimulatedBadge
        of={study.dataset}
      />{/if}
  </div>
  <div class="row actions">
    {#if isActive(job)}
      <button
        class="button"
        title="Finished runs are kept"
        disabled={job.status === 'stopping'}
        onclick={() => jobs.stop(job.id)}
      >
        <Square size={11} fill="currentColor" /> Stop
      </button>
    {:else}
      {#if study?.finished}
        <button
          class={['button', { primary: study.verdict === 'edge' }]}
          title="Refit it on all bars, and follow it on new ones"
          onclick={() => forward.setUp({ kind: 'study', study: name })}
        >
          Follow…
        </button>
        <RefitButton of={{ kind: 'study', source: name }} />
        <button
          class={['button', { primary: study.verdict !== 'edge' }]}
          onclick={() => openBacktest({ kind: 'study', study: name })}
        >
          Open in Backtest
        </button>
        <button
          class="button"
          disabled={!study.model}
          title={study.model ? `The last fold's ensemble, ${study.model}` : 'Its model was deleted'}
          onclick={() => go('Models', { listed: study.model })}
        >
          Open the model
        </button>
        <button class="button" onclick={() => outcome.load(exportReport)}><FileDown size={14} /> Export HTML…</button>
      {:else if study && isCurrent}
        <button class="button primary" disabled={outcome.pending} onclick={() => outcome.load(resume)}>
          <Play size={13} /> Resume
        </button>
      {/if}
      {#if study}
        {const lack = $derived(lackOfDataset(study))}
        <button class="button" disabled={Boolean(lack)} title={lack} onclick={() => studyAgain(study)}>
          Run again with changes
        </button>
      {/if}
      <button class="button quiet" aria-label="Delete {name}" title="Delete" onclick={ondelete}>
        <Trash2 size={15} />
      </button>
    {/if}
  </div>

  {#if isActive(job)}
    <div class="row"><JobProgress {job} /></div>
  {:else if failure && failure.kind !== 'cancelled'}
    <Notice tone="error">{failure.message}</Notice>
  {:else if study && !study.finished && isCurrent}
    <Notice tone="info">
      Unfinished: {study.runs.done} of {study.runs.total} runs are done and kept. Resume does only the rest.
    </Notice>
  {/if}
  <RefitProgress of={{ kind: 'study', source: name }} />
  {#if outcome.error}
    <Notice tone="error">{outcome.error}</Notice>
  {:else if outcome.value}
    <p class="muted small truncate" role="status">{outcome.value}</p>
  {/if}
</section>

{#if study}
  <Report {study} />
{:else if row}
  <Loaded remote={opened} what="the study" retry={look}><span></span></Loaded>
{:else if failure}
  <Empty title="This study did not begin" detail="Nothing was run or counted. Your entries are still in the form.">
    <button class="button" onclick={() => go('Studies', { study: null })}>Back to the form</button>
  </Empty>
{:else}
  <Empty title="No results yet" detail="They appear here as each fold finishes." />
{/if}

<style>
  .head {
    flex: none;
    gap: 8px;
    padding: 10px 12px 10px 16px;
    border-bottom: 1px solid var(--line);
  }
  .dataset {
    flex-shrink: 4;
  }
  .actions {
    flex-wrap: wrap;
  }
</style>
