<!-- @component Two panes with a divider that the user drags. Their sizes are remembered by `id`. -->
<script lang="ts">
  import { Pane, PaneGroup, PaneResizer } from 'paneforge';
  import type { Snippet } from 'svelte';

  interface Props {
    id: string;
    direction: 'horizontal' | 'vertical';
    /** Of the first pane, in per cent. */
    size: number;
    minSizes: [number, number];
    first: Snippet;
    second: Snippet;
  }
  let { id, direction, size, minSizes, first, second }: Props = $props();
</script>

<PaneGroup {direction} autoSaveId={id}>
  <Pane defaultSize={size} minSize={minSizes[0]}><div>{@render first()}</div></Pane>
  <PaneResizer class="divider" aria-label="Resize the panes" />
  <Pane minSize={minSizes[1]}><div>{@render second()}</div></Pane>
</PaneGroup>

<style>
  div {
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: auto;
  }
  :global(.divider) {
    position: relative;
    z-index: 5;
    flex: 0 0 1px;
    background: var(--line);
  }
  :global(.divider::after) {
    content: '';
    position: absolute;
    inset: -3px;
  }
  :global(.divider:is(:hover, [data-active])) {
    background: var(--accent);
  }
</style>
