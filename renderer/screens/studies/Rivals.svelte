<!-- @component A finished study beside its rivals, with the means to take one up. -->
<script lang="ts">
  import { basketRivalSettings, type Rival } from '../../../src/contract/rivals';
  import type { Study } from '../../../src/contract/studies';
  import { rivalNames, rivalsPanel } from '../../../src/presentation/rivals';
  import Confirm from '../../controls/Confirm.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { datasetOf, fillForm } from '../../state/recipes';
  import { Remote } from '../../state/remote.svelte';
  import { backtestRule } from '../../state/scan.svelte';
  import ReportPanel from './ReportPanel.svelte';
  import { studies } from '../../state/studies.svelte';

  let { study }: { study: Study } = $props();

  const panel = $derived(rivalsPanel(study));
  const rivals = $derived(study.rivals ?? []);
  const names = $derived(rivalNames(rivals, 'inSentence'));
  const dataset = $derived(datasetOf(study));
  const adding = new Remote<unknown>();
  let wanted = $state<number | null>(null);

  function takeUp({ kind, formula, features }: Rival, dataset: string): void {
    const { layout, accountSettings, accounting, folds } = study;
    if (formula && accounting.portfolio) {
      const period = { from: folds[0].test.from, to: folds[folds.length - 1].test.to };
      return backtestRule(dataset, formula, basketRivalSettings(kind, accountSettings), period);
    }
    if (formula) return backtestRule(dataset, formula, accountSettings);
    const settings = { ...accountSettings, ...layout, seeds: 1, ...(features && { features }) };
    fillForm({ dataset, preset: 'ridge', settings }, 'Studies');
  }

  function answer(confirmed: boolean): void {
    if (confirmed && wanted !== null && dataset) takeUp(rivals[wanted], dataset);
    wanted = null;
  }
</script>

{#if panel}
  <ReportPanel {panel}>
    <!-- The first row is the agent's own. -->
    {#snippet actions(row)}
      {const rival = $derived(rivals[row - 1])}
      {#if rival && (rival.formula || rival.kind === 'ridge') && rival.metrics?.trades}
        <button
          class="link"
          aria-label="Take up {names[row - 1]}"
          disabled={!dataset}
          title={dataset ? undefined : `The dataset ${study.dataset.name} was deleted`}
          onclick={() => (wanted = row - 1)}
        >
          Take up…
        </button>
      {/if}
    {/snippet}
  </ReportPanel>
{:else if !studies.isRunning(study.name)}
  <div>
    <Notice tone={adding.error ? 'error' : 'info'}>
      {adding.error ??
        'This study has no rivals yet. Adding them does not train the agent again, or change the verdict.'}
      {#snippet action()}
        <button class="link" onclick={() => adding.load(() => jobs.run('resumeStudy', { name: study.name }))}>
          Add rivals
        </button>
      {/snippet}
    </Notice>
  </div>
{/if}

{#if wanted !== null}
  <Confirm
    title="Take up {names[wanted]}?"
    detail="{rivals[wanted].formula
      ? `It opens in Backtest, on ${study.accounting.portfolio ? 'the test ranges' : 'all the bars'}, and gets a verdict.`
      : 'It opens as a new study.'} You chose it after seeing the others, so every rival shown on these dates then counts as a trial, for this study's verdict too."
    action="Take it up"
    look="primary"
    onanswer={answer}
  />
{/if}

<style>
  div {
    grid-column: 1 / -1;
  }
  button {
    white-space: nowrap;
  }
</style>
