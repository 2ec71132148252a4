<!-- @component One member's part of a portfolio, laid over it. Make a new one for another member. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Empty from '../../controls/Empty.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { Remote } from '../../state/remote.svelte';
  import { type ChosenMember, type Opened, Session } from './session.svelte';
  import Workbench from './Workbench.svelte';

  const props: { portfolio: Session; chosen: ChosenMember; onreload: () => void } = $props();
  const { portfolio, chosen } = untrack(() => ({ ...props }));

  const opened = new Remote<Opened>();
  async function open(): Promise<Opened> {
    const request = { ...portfolio.followUp, member: chosen.symbol };
    return { request, inspection: await query('inspectMember', request) };
  }
  $effect(() => {
    void portfolio.followUp;
    untrack(() => opened.load(open));
  });

  function start(): Session {
    const session = new Session(() => opened.value as Opened, portfolio);
    void session.reveal(chosen);
    return session;
  }
  const back = () => portfolio.openMember(null);
</script>

{#if opened.value}
  <Workbench {start} onreload={props.onreload}>
    {#if opened.error}<Notice tone="error">{opened.error} What is shown is from before.</Notice>{/if}
  </Workbench>
{:else if opened.error}
  <Empty title="{chosen.symbol} cannot be drawn">
    <p role="alert">{opened.error}</p>
    <button class="button" onclick={back}>Back to the portfolio</button>
  </Empty>
{:else}
  <p class="muted" role="status">Opening {chosen.symbol}…</p>
{/if}

<style>
  p[role='status'] {
    margin: auto;
  }
</style>
