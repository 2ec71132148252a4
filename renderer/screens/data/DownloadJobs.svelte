<!-- @component Downloads and updates: how far each has come, why it failed, or what an update added. -->
<script lang="ts">
  import type { Job } from '../../../src/contract/jobs';
  import type { Input } from '../../../src/contract/operations';
  import { describeChanges } from '../../../src/presentation/datasets';
  import JobProgress from '../../controls/JobProgress.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { failureOf, jobs } from '../../state/jobs.svelte';
  import { Remote } from '../../state/remote.svelte';

  let { onchange }: { onchange: (request: Input<'download'>) => void } = $props();

  type Download = Job<'download' | 'updateDownload'>;
  const outputOf = ({ answer }: Download) => (answer?.ok ? answer.value : null);

  /** Only the latest of each dataset. A new dataset shows itself. */
  const shown = $derived(
    jobs
      .named('download', 'updateDownload')
      .filter(
        (job, at, all) =>
          job.status !== 'ended' || all.findLastIndex(({ input }) => input.name === job.input.name) === at,
      )
      .filter((job) => !outputOf(job)?.isNew),
  );

  /** With the earlier ones of its dataset, which would otherwise take its place. */
  async function dismiss({ input }: Download): Promise<void> {
    for (const job of jobs.named('download', 'updateDownload'))
      if (job.status === 'ended' && job.input.name === input.name) await jobs.dismiss(job.id);
  }

  const restart = new Remote<void>();
  const again = (job: Download) =>
    restart.load(async () => {
      await jobs.start(job.name, job.input);
      await jobs.dismiss(job.id);
    });

  function change(job: Download, request: Input<'download'>): void {
    onchange(request);
    void dismiss(job);
  }
</script>

{#if restart.error}<Notice tone="error">{restart.error}</Notice>{/if}
{#each shown as job (job.id)}
  {const [failure, output] = $derived([failureOf(job), outputOf(job)])}
  {const isStopped = $derived(failure?.kind === 'cancelled')}
  <div class="job">
    {#if job.status === 'ended'}
      <Notice tone={failure && !isStopped ? 'error' : output?.warnings.length ? 'warning' : 'info'}>
        <strong>{job.input.name}</strong>:
        {output ? [describeChanges(output.changes), ...output.warnings].join(' ') : failure?.message}
        {#snippet action()}
          {#if failure}
            <button class="link" onclick={() => again(job)}>{isStopped ? 'Go on' : 'Try again'}</button>
            {#if 'source' in job.input}
              {const request = $derived(job.input)}
              <button class="link" onclick={() => change(job, request)}>Change…</button>
            {/if}
          {/if}
          <button class="link" onclick={() => dismiss(job)}>Dismiss</button>
        {/snippet}
      </Notice>
    {:else}
      <p class="row">
        <strong>{job.input.name}</strong>
        <JobProgress {job} />
        <button class="button" disabled={job.status === 'stopping'} onclick={() => jobs.stop(job.id)}>Stop</button>
      </p>
    {/if}
  </div>
{/each}

<style>
  .job {
    padding: 12px 16px;
    border-bottom: 1px solid var(--line);
  }
</style>
