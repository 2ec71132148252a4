<!-- @component A portfolio at one bar's close. Each member leads to its own Why. -->
<script lang="ts">
  import type { Output } from '../../../src/contract/operations';
  import { formatMoment } from '../../../src/presentation/times';
  import type { Selection } from '../../chart/overlay';
  import Loaded from '../../controls/Loaded.svelte';
  import WeightTable from '../../controls/WeightTable.svelte';
  import BarPanel from './BarPanel.svelte';
  import { atSelectedBar } from './selected-bar.svelte';
  import type { Session } from './session.svelte';

  let { session, selection }: { session: Session; selection: Selection } = $props();
  const { answer, load } = atSelectedBar(() => session, 'listHoldings');
</script>

<BarPanel title="Weights" label="Members' weights" {session} {selection}>
  <Loaded remote={answer} what="the weights" retry={load}>
    {#snippet children(value)}
      {const { time, holdings } = $derived(value as Output<'listHoldings'>)}
      {const shown = $derived(holdings.filter((own) => session.class === undefined || own.class === session.class))}
      <p class="muted">
        Wanted at the close of the {formatMoment(time, session.zone, session.inspection.fixedZone !== null)} bar.
        {shown.length > 0 ? 'Click a member to see why.' : 'Every member is flat.'}
      </p>
      {#if shown.length > 0}
        <WeightTable members={shown} onchoose={({ symbol, bar }) => session.openMember({ symbol, bar })} />
      {/if}
    {/snippet}
  </Loaded>
</BarPanel>
