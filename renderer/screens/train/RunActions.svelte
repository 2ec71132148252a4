<!-- @component What can be done with a run in its present state. -->
<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import { DEFAULT_PRESET } from '../../../src/contract/catalogue';
  import type { Input } from '../../../src/contract/operations';
  import Confirm from '../../controls/Confirm.svelte';
  import { backtestModel } from '../../state/backtest.svelte';
  import { query } from '../../state/calls';
  import { catalogue } from '../../state/catalogue.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import type { Remote } from '../../state/remote.svelte';
  import { fillForm, lackOfDataset, runAgain } from '../../state/recipes';
  import { forgetJobs, originOf, type Run } from '../../state/runs';

  let { run, action }: { run: Run; action: Remote<unknown> } = $props();
  const { name, state: status, job, model, unfinished } = $derived(run);
  const origin = $derived(originOf(run));
  let isDiscarding = $state(false);

  const resume = () =>
    action.load(async () => {
      const resumed = name;
      go('Train', { run: await jobs.start('resume', { name }) });
      await forgetJobs(resumed);
    });

  async function discard(): Promise<void> {
    const doomed = name;
    await query('discardUnfinished', { name });
    await forgetJobs(doomed);
    await library.refresh();
  }
</script>

<div class="row push">
  {#if job && status === 'Waiting'}
    <button class="button" onclick={() => jobs.stop(job.id)}>Take out of the queue</button>
  {:else if job && status === 'Running'}
    {#if job.name !== 'demo' && catalogue.findPreset(run.preset ?? DEFAULT_PRESET)?.agent.can.pause}
      <button
        class="button"
        title={job.curve.length === 0
          ? 'It can be paused once it has a point on its curves'
          : 'Free its threads, and go on later to the same weights'}
        disabled={job.status === 'stopping' || job.curve.length === 0}
        onclick={() => jobs.stop(job.id, 'pause')}
      >
        <Pause size={12} fill="currentColor" /> Pause
      </button>
    {/if}
    <button
      class="button"
      title="Stop, and keep the best weights so far"
      disabled={job.status === 'stopping'}
      onclick={() => jobs.stop(job.id)}
    >
      <Square size={11} fill="currentColor" /> Stop
    </button>
  {:else}
    {#if unfinished}
      <button class="button quiet" onclick={() => (isDiscarding = true)}>Discard…</button>
    {:else if job && !job.answer?.ok}
      <button class="button quiet" onclick={() => forgetJobs(name)}>Dismiss</button>
    {/if}
    {#if origin}
      {const lack = $derived(lackOfDataset(origin))}
      <button class="button" disabled={Boolean(lack)} title={lack} onclick={() => action.load(() => runAgain(origin))}>
        Run again with changes
      </button>
    {:else if job?.name === 'train'}
      {const recipe = $derived(job.input as Input<'train'>)}
      <button class="button" onclick={() => fillForm(recipe)}>Run again with changes</button>
    {/if}
    {#if unfinished}
      <button class={['button', !model && 'primary']} disabled={action.pending} onclick={resume}>
        <Play size={12} /> Resume
      </button>
    {/if}
    {#if model}
      <button class="button primary" onclick={() => backtestModel(name)}>Open backtest</button>
    {/if}
  {/if}
</div>

{#if isDiscarding}
  <Confirm
    title="Discard the run {name}?"
    detail="It can then no longer be resumed. A model saved from it stays."
    action="Discard"
    onanswer={(confirmed) => {
      isDiscarding = false;
      if (confirmed) void action.load(discard);
    }}
  />
{/if}
