<!-- @component A refitted model's verdict, record and expected range. Its own figures are all in sample, and are not shown. -->
<script lang="ts">
  import type { Outlook } from '../../../src/contract/expectation';
  import type { Model } from '../../../src/contract/models';
  import type { Refitted } from '../../../src/contract/refitted';
  import { describeRefitted, outlookNote, outlookTable, recordTitle } from '../../../src/presentation/refit';
  import CellTable from '../../controls/CellTable.svelte';
  import Verdict from '../../controls/Verdict.svelte';
  import ResultsTable from './ResultsTable.svelte';

  let { model, refitted, outlook }: { model: Model; refitted: Refitted; outlook?: Outlook } = $props();
  const { verdict, heading, summary, tests, next } = $derived(model);
</script>

<p class="muted">{describeRefitted(model, refitted)}</p>
{#if verdict && heading && summary && tests && next}
  <div class="row">
    <Verdict judgement={{ verdict, heading, summary, tests, next }} />
    <p>{next}</p>
  </div>
{/if}
{#if !refitted.isOtherMarket}
  <ResultsTable
    columns={[{ ...refitted.record, title: recordTitle(refitted), note: 'out of sample', isResult: true }]}
  />
{/if}
{#if outlook}
  <CellTable label="Expected range" table={outlookTable(outlook)} />
  <p class="muted small">{outlookNote(model)}</p>
{/if}
