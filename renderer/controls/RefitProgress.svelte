<!-- @component The latest refit of a study or a model: its progress, and then how it ended. -->
<script lang="ts">
  import Square from '@lucide/svelte/icons/square';
  import { failureOf, jobs } from '../state/jobs.svelte';
  import { library } from '../state/library.svelte';
  import { go } from '../state/place.svelte';
  import { refitOf, type RefitSource } from '../state/refits';
  import JobProgress from './JobProgress.svelte';
  import Notice from './Notice.svelte';

  let { of }: { of: RefitSource } = $props();

  const job = $derived(refitOf(of));
  const failure = $derived(job && failureOf(job));
  /** By its time, since it may have been renamed or deleted. */
  const made = $derived(
    library.models.find(({ createdAt }) => job?.answer?.ok && job.answer.value.createdAt === createdAt),
  );
</script>

{#if job && job.status !== 'ended'}
  <div class="row" role="group" aria-label="Refit">
    <strong>Refit</strong>
    <JobProgress {job} />
    <button class="button" disabled={job.status === 'stopping'} onclick={() => jobs.stop(job.id)}>
      <Square size={11} fill="currentColor" /> Stop
    </button>
  </div>
{:else if failure?.kind === 'cancelled'}
  <Notice tone="info">The refit was stopped, and no model was saved.</Notice>
{:else if failure}
  <Notice tone="error">{failure.message}</Notice>
{:else if made}
  <Notice tone="info">
    Refitted as {made.name}.
    {#snippet action()}
      <button class="link" onclick={() => go('Models', { listed: made.name })}>Open the refitted model</button>
    {/snippet}
  </Notice>
{/if}
