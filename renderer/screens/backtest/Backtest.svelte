<!-- @component One model on its dataset. Make a new one when either changes. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import type { Inspection } from '../../../src/contract/inspection';
  import type { Model } from '../../../src/contract/models';
  import type { RangeResults } from '../../../src/contract/results';
  import Empty from '../../controls/Empty.svelte';
  import JobProgress from '../../controls/JobProgress.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import Split from '../../controls/Split.svelte';
  import { query } from '../../state/calls';
  import { jobs } from '../../state/jobs.svelte';
  import { go } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';
  import ChartPane from './ChartPane.svelte';
  import Headline from './Headline.svelte';
  import MetricsTable from './MetricsTable.svelte';

  let { model, dataset }: { model: Model; dataset: string | undefined } = $props();

  const inspection = new Remote<Inspection>();
  const deciding = $derived(
    jobs
      .named('decide')
      .find(({ status, input }) => status !== 'ended' && input.model === model.name && input.dataset === dataset),
  );

  function load(): void {
    if (dataset === undefined) return;
    const subject = { model: model.name, dataset };
    void inspection.load(async () => {
      if (!(await query('hasDecisions', subject))) {
        await jobs.outputOf(deciding?.id ?? (await jobs.start('decide', subject)));
      }
      return query('inspect', subject);
    });
  }
  onMount(load);
</script>

{#snippet layout(results: RangeResults, inspected?: Inspection)}
  <Headline {results} {model} />
  <Split id="backtest" direction="vertical" size={71} minSizes={[35, 8]}>
    {#snippet first()}
      {#if inspected && dataset}
        <ChartPane model={model.name} {dataset} inspection={inspected} />
      {:else}
        <Empty
          title="The chart needs this model's bars"
          detail="No dataset here has the bars of “{model.dataset
            .name}”. Import them to see the trades. The figures are those stored in the model's file, and have not been checked against the bars."
        >
          <button class="button" onclick={() => go('Data')}>Go to Data</button>
        </Empty>
      {/if}
    {/snippet}
    {#snippet second()}<MetricsTable {results} />{/snippet}
  </Split>
{/snippet}

{#if dataset === undefined}
  {@render layout(model)}
{:else if deciding}
  <Empty title="Running the model over its bars" detail="This is done once; the decisions are kept.">
    <JobProgress job={deciding} />
  </Empty>
{:else}
  <Loaded remote={inspection} what="the backtest" retry={load}>
    {#snippet children(inspected)}{@render layout(inspected, inspected)}{/snippet}
  </Loaded>
{/if}
