<!-- @component Where new files would meet a dataset's bars. It reads the whole of them, so it is a job. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Output, Request } from '../../../src/contract/operations';
  import Badge from '../../controls/Badge.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { Remote } from '../../state/remote.svelte';
  import BarTable from './BarTable.svelte';
  import Report from './Report.svelte';

  let { request }: { request: Request<'previewJoin'> } = $props();

  const preview = new Remote<Output<'previewJoin'>>();
  $effect(() => {
    const started = jobs.start('previewJoin', request);
    const output = started.then((id) => jobs.outputOf<'previewJoin'>(id).finally(() => jobs.dismiss(id)));
    untrack(() => void preview.load(() => output));
    const stop = (id: number) => (jobs.active.some((job) => job.id === id) ? jobs.stop(id) : undefined);
    // A request that was refused has no job to stop, and its refusal is shown.
    return () => void started.then(stop, () => undefined);
  });
  const problem = $derived(preview.error ?? preview.value?.problem);
  const join = $derived(preview.value?.join);
</script>

<section class="stack" aria-label="The join">
  <h3>The join <span class="muted">· as it will be reported; nothing is saved yet</span></h3>
  {#if preview.pending}
    <p class="muted" role="status">Reading the files to their end…</p>
  {:else if problem}
    <Notice tone="warning">This append would be refused. {problem}</Notice>
  {:else if join}
    <Report notes={join.notes} warnings={join.warnings} />
    <div>
      <BarTable label="Bars at the join" rows={join.rows} dateShift={join.dateShift}>
        {#snippet mark(row)}{#if join.rows[row].isNew}<Badge>New</Badge>{:else}<span class="muted">
              Stored
            </span>{/if}{/snippet}
      </BarTable>
    </div>
  {:else}
    <p class="muted">This member is new to the basket, so it joins nothing.</p>
  {/if}
</section>

<style>
  h3 span {
    font-weight: 400;
  }
  section {
    gap: 8px;
  }
</style>
