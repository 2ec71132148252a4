<!-- @component Fills a space that has nothing to show yet, and says what to do next. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, detail, children }: { title: string; detail?: string; children?: Snippet } = $props();
</script>

<div class="stack empty">
  <h2>{title}</h2>
  {#if detail}<p class="muted">{detail}</p>{/if}
  {@render children?.()}
</div>

<style>
  .empty {
    align-items: center;
    width: min(440px, 100%);
    margin: auto;
    padding: 24px;
    text-align: center;
    overflow-wrap: anywhere;
  }
  h2 {
    font-size: 15px;
  }
  p {
    margin-top: -6px;
  }
</style>
