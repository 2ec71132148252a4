<!-- @component Lays a run's charts out, two abreast, in whatever height is left. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { children }: { children: Snippet } = $props();
</script>

<div>{@render children()}</div>

<style>
  div {
    display: grid;
    flex: 1 1 0;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    grid-auto-rows: minmax(0, 1fr);
    gap: 12px;
    min-height: 280px;
  }
  div > :global(:last-child:nth-child(odd)) {
    grid-column: span 2;
  }
  div:has(> :global(:nth-child(6))) {
    min-height: 480px;
  }
</style>
