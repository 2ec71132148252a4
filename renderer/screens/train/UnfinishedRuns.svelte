<!-- @component Runs that were stopped or interrupted, and can be taken up again. -->
<script lang="ts">
  import Confirm from '../../controls/Confirm.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { namesInTraining } from './runs';

  const idle = $derived(library.unfinished.filter(({ name }) => !namesInTraining().includes(name)));
  const action = new Remote<unknown>();
  let doomed = $state<string | null>(null);

  const resume = (name: string) => action.load(async () => go('Train', { run: await jobs.start('resume', { name }) }));

  function answerDiscarding(confirmed: boolean): void {
    const name = doomed;
    doomed = null;
    if (confirmed && name)
      void action.load(() => query('discardUnfinished', { name }).finally(() => library.refresh()));
  }
</script>

{#if idle.length > 0}
  <section aria-label="Unfinished runs">
    <h2 class="muted small">Unfinished runs</h2>
    {#each idle as { name, dataset, preset, fraction } (name)}
      <div class="row">
        <strong class="truncate">{name}</strong>
        <span class="muted truncate">{preset} on {dataset}, {Math.floor(100 * fraction)}% done</span>
        <button class="button push" aria-label="Resume {name}" disabled={action.pending} onclick={() => resume(name)}>
          Resume
        </button>
        <button class="button quiet" aria-label="Discard {name}" onclick={() => (doomed = name)}>Discard</button>
      </div>
    {/each}
    {#if action.error}<Notice tone="error">{action.error}</Notice>{/if}
  </section>
{/if}

{#if doomed}
  <Confirm
    title="Discard the run {doomed}?"
    detail="It can then no longer be resumed. A model saved from it stays."
    action="Discard"
    onanswer={answerDiscarding}
  />
{/if}

<style>
  section {
    display: grid;
    flex: none;
    gap: 6px;
    max-height: 150px;
    overflow: auto;
    padding: 10px 16px 12px;
    border-top: 1px solid var(--line);
  }
</style>
