<!-- @component The frame of every screen: a title bar, then a body that fills the rest. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, toolbar, children }: { title: string; toolbar?: Snippet; children: Snippet } = $props();
</script>

<header class="row">
  <h1>{title}</h1>
  {@render toolbar?.()}
</header>
<div class="body">{@render children()}</div>

<style>
  header {
    flex: none;
    min-height: 44px;
    padding: 0 12px 0 16px;
    border-bottom: 1px solid var(--line);
  }
  h1 {
    margin-right: 6px;
  }
  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: auto;
  }
</style>
