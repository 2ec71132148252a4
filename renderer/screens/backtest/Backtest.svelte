<!-- @component One model on the bars that it trained on. Make a new one when either changes. -->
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
  import { Remote } from '../../state/remote.svelte';
  import ChartPane from './ChartPane.svelte';
  import Headline from './Headline.svelte';
  import MetricsTable from './MetricsTable.svelte';

  /** The table's height is fixed, so a taller window gives all that it adds to the chart. */
  const [TABLE_PIXELS, FRAME_PIXELS] = [190, 150];
  const chartShare = 100 * (1 - TABLE_PIXELS / (innerHeight - FRAME_PIXELS));

  let { model }: { model: Model } = $props();

  const inspection = new Remote<Inspection>();
  const deciding = $derived(
    jobs.named('decide').find(({ status, input }) => status !== 'ended' && input.model === model.name),
  );

  function load(): void {
    const [subject, underWay] = [{ model: model.name }, deciding?.id];
    void inspection.load(async () => {
      if (!(await query('hasDecisions', subject)))
        await jobs.outputOf(underWay ?? (await jobs.start('decide', subject)));
      return query('inspect', subject);
    });
  }
  onMount(load);
</script>

{#snippet layout(results: RangeResults, inspected?: Inspection)}
  <Headline {results} {model} />
  <Split id="backtest" direction="vertical" size={chartShare} minSizes={[35, 8]}>
    {#snippet first()}
      {#if inspected}
        {#key inspected}<ChartPane model={model.name} inspection={inspected} onreload={load} />{/key}
      {:else}
        <Empty title="The chart cannot be drawn">
          <p role="alert">{inspection.error}</p>
          <p class="muted">
            It needs the bars of “{model.dataset.name}”, which you can import on the Data screen. The figures here are
            those stored in the model's file, and have not been checked against the bars.
          </p>
          <button class="button" onclick={load}>Try again</button>
        </Empty>
      {/if}
    {/snippet}
    {#snippet second()}<MetricsTable {results} />{/snippet}
  </Split>
{/snippet}

{#if deciding}
  <Empty title="Running the model over its bars" detail="This is done once; the decisions are kept.">
    <JobProgress job={deciding} />
  </Empty>
{:else if inspection.error}
  {@render layout(model)}
{:else}
  <Loaded remote={inspection} what="the backtest" retry={load}>
    {#snippet children(inspected)}{@render layout(inspected, inspected)}{/snippet}
  </Loaded>
{/if}
