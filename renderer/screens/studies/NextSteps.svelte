<!-- @component The end of a study that did not pass: what a scan of its earlier bars shows, and what to try. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { NextStep } from '../../../src/contract/scan';
  import type { Study } from '../../../src/contract/studies';
  import { describeStep, endingSentence, NEXT_STEPS_TITLE, TRIALS_NOTE } from '../../../src/presentation/next-steps';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { fillForm } from '../../state/recipes';
  import { Remote } from '../../state/remote.svelte';
  import { backtestRule, examination } from '../../state/scan.svelte';

  let { study }: { study: Pick<Study, 'name' | 'createdAt'> } = $props();

  const subject = $derived(`${study.name}/${study.createdAt}`);
  const shown = new Remote<Pick<Study, 'nextSteps'> & { subject: string }>();
  const load = (asked: string) =>
    shown.load(async () => ({ ...(await query('showStudy', { name: study.name })), subject: asked }));
  $effect(() => {
    const asked = subject;
    untrack(() => load(asked));
  });
  const current = $derived(shown.value?.subject === subject ? shown.value : null);

  const taking = new Remote<void>();
  async function take(step: NextStep): Promise<void> {
    switch (step.code) {
      case 'scan':
        return examination.open({ view: 'scan', request: step });
      case 'power':
        return examination.open({ view: 'power', request: step });
      case 'backtest-rule':
        return backtestRule(step.dataset, step.rule, step.settings);
      case 'study-input':
        return fillForm(step, 'Studies');
      case 'longer-bars': {
        const { dataset, interval, longer } = step;
        if (!longer.exists) {
          await jobs.run('resampleDataset', { dataset, interval, name: longer.name });
          await library.refresh();
        }
        return fillForm({ ...step, dataset: longer.name }, 'Studies');
      }
    }
  }
</script>

{#if !current || current.nextSteps}
  <section class="card stack" aria-label="Next steps">
    <h3>{NEXT_STEPS_TITLE}</h3>
    {#if shown.error}
      <Notice tone="error">
        {shown.error}
        {#snippet action()}<button class="link" onclick={() => load(subject)}>Try again</button>{/snippet}
      </Notice>
    {:else if current?.nextSteps}
      <p>{endingSentence(current.nextSteps)}</p>
      <ul>
        {#each current.nextSteps.steps as step (step.code)}
          {const { label, why } = $derived(describeStep(step))}
          <li>
            <button class="button" disabled={taking.pending} onclick={() => taking.load(() => take(step))}>
              <span class="truncate">{label}</span>
            </button>
            <span class="muted">{why}</span>
          </li>
        {/each}
      </ul>
      {#if taking.error}<Notice tone="error">{taking.error}</Notice>{/if}
      <p class="muted small">{TRIALS_NOTE}</p>
    {:else}
      <p class="muted" role="status">Scanning the bars before the first test range…</p>
    {/if}
  </section>
{/if}

<style>
  section {
    gap: 8px;
    padding: 12px 16px;
    overflow-wrap: anywhere;
  }
  ul {
    display: grid;
    grid-template-columns: fit-content(40%) minmax(0, 1fr);
    gap: 6px 12px;
    margin: 0;
    padding: 0;
  }
  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
  }
  button {
    min-width: 0;
  }
</style>
