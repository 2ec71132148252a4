<!-- @component Over each pane of the chart: the means to fold it, and to give it the whole height. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import Maximize2 from '@lucide/svelte/icons/maximize-2';
  import Minimize2 from '@lucide/svelte/icons/minimize-2';
  import { looksFolded } from '../../chart/pane-layout';
  import { chartLook } from '../../state/chart-look.svelte';

  let { panes, maximised = $bindable() }: { panes: { name: string; height: number }[]; maximised: string | null } =
    $props();
  const isOneShown = $derived(panes.some(({ name }) => name === maximised));
</script>

<div class="panes">
  {#each panes as { name, height }, index (index)}
    {const isFolded = $derived(looksFolded(height))}
    <div class={['pane', { isFolded, isOneShown }]} role="group" aria-label="{name} pane" style:height="{height}px">
      {#if name === maximised}
        <button aria-label="Restore the panes" title="Restore the panes" onclick={() => (maximised = null)}>
          <Minimize2 size={12} />
        </button>
      {:else if !isOneShown}
        {#if index > 0}
          {const [Icon, verb] = $derived(isFolded ? [ChevronUp, 'Unfold'] : [ChevronDown, 'Fold'])}
          <button aria-label={verb} title="{verb}: {name}" onclick={() => (chartLook.isFolded[name] = !isFolded)}>
            <Icon size={13} />
          </button>
        {/if}
        <button aria-label="Maximise" title="Maximise: {name}" onclick={() => (maximised = name)}>
          <Maximize2 size={12} />
        </button>
      {/if}
    </div>
  {/each}
</div>

<style>
  .panes {
    position: absolute;
    inset: 1px 80px 0 auto;
    overflow: hidden;
    pointer-events: none;
  }
  .pane {
    display: flex;
    justify-content: end;
    margin-bottom: 1px;
  }
  button {
    display: grid;
    place-items: center;
    width: 24px;
    height: 18px;
    margin-top: 2px;
    border-radius: 4px;
    background: var(--surface);
    color: var(--muted);
    pointer-events: auto;
  }
  /* They would hide the end of a legend, so they wait for the pointer. */
  :global(.plot:not(:hover)) .pane:not(.isFolded, .isOneShown, :focus-within) {
    opacity: 0;
  }
  button:hover {
    background: var(--hover);
    color: var(--text);
  }
</style>
