<!-- @component The frame of what stands beside the chart for one bar, with the means to step to the next. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import type { Selection } from '../../chart/overlay';
  import type { Session } from './session.svelte';

  interface Props {
    title: string;
    /** Names its body. */
    label: string;
    session: Session;
    selection: Selection;
    children: Snippet;
  }
  let { title, label, session, selection, children }: Props = $props();
  const { bar, trade } = $derived(selection);
  const { rows } = $derived(session.inspection);
</script>

<aside class="small" aria-label={title}>
  <header class="row">
    <h2>{title}</h2>
    <button
      class="button quiet push"
      aria-label="Bar before"
      disabled={bar <= rows.start}
      onclick={() => session.showBar(bar - 1, trade)}
    >
      <ChevronLeft size={14} />
    </button>
    <button
      class="button quiet"
      aria-label="Bar after"
      disabled={bar >= rows.end - 1}
      onclick={() => session.showBar(bar + 1, trade)}
    >
      <ChevronRight size={14} />
    </button>
    <button class="button quiet" aria-label="Close" onclick={() => (session.selection = null)}><X size={14} /></button>
  </header>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="stack body" role="group" aria-label={label} tabindex="0">{@render children()}</div>
</aside>

<style>
  aside {
    display: flex;
    flex: 0 0 clamp(300px, 20vw, 360px);
    flex-direction: column;
    min-width: 0;
    border-left: 1px solid var(--line);
  }
  header {
    gap: 2px;
    padding: 3px 8px 3px 12px;
    border-bottom: 1px solid var(--line);
  }
  .button {
    height: 24px;
  }
  .body {
    gap: 8px;
    padding: 8px 12px;
    overflow: hidden auto;
  }
</style>
