<!-- @component Takes files dropped anywhere on the window while it is shown. -->
<script lang="ts">
  import { pathsOfDropped } from '../state/calls';

  let { label, ondrop }: { label: string; ondrop: (paths: string[]) => void } = $props();
  let hovering = $state(false);

  function hover(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    hovering = true;
  }

  async function drop(event: DragEvent): Promise<void> {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    hovering = false;
    const paths = await pathsOfDropped(event.dataTransfer.files);
    if (paths.length > 0) ondrop(paths);
  }
</script>

<svelte:window ondragover={hover} ondrop={drop} ondragleave={(event) => (hovering = event.relatedTarget !== null)} />

{#if hovering}<div>{label}</div>{/if}

<style>
  div {
    position: absolute;
    inset: 8px;
    z-index: 10;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 8px;
    background: color-mix(in srgb, var(--surface) 88%, transparent);
    font-size: 15px;
    font-weight: 600;
    pointer-events: none;
  }
</style>
