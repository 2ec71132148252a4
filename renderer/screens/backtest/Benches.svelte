<!-- @component A result, and over a portfolio's the member that was chosen. The portfolio stays as it was left. -->
<script lang="ts">
  import { onDestroy, type Snippet } from 'svelte';
  import MemberView from './MemberView.svelte';
  import { type Opened, Session } from './session.svelte';
  import Workbench from './Workbench.svelte';

  /** The children are notices. */
  let { opened, onreload, children }: { opened: Opened; onreload: () => void; children: Snippet } = $props();

  const session = new Session(() => opened);
  onDestroy(() => session.stopJudging());
</script>

<div class="benches">
  <div class={{ covered: session.member }} inert={session.member !== null}>
    <Workbench start={() => session} {onreload}>{@render children()}</Workbench>
  </div>
  {#if session.member}
    {#key session.member}
      <div><MemberView portfolio={session} chosen={session.member} {onreload} /></div>
    {/key}
  {/if}
</div>

<style>
  .benches {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
  }
  .benches > div {
    display: flex;
    flex-direction: column;
    grid-area: 1 / 1;
  }
  /* It keeps its size, and so its view and its place in each list. */
  .covered,
  .covered :global(*) {
    visibility: hidden !important;
  }
</style>
