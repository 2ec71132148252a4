<script lang="ts">
  import type { Snippet } from 'svelte';

  let { tone = 'muted', children }: { tone?: 'muted' | 'warning' | 'loss' | 'accent'; children: Snippet } = $props();
</script>

<span style:color="var(--{tone})">{@render children()}</span>

<style>
  span {
    flex: none;
    padding: 1px 6px;
    border-radius: 4px;
    background: color-mix(in srgb, currentColor 12%, transparent);
    font-size: 11px;
    font-weight: 500;
    white-space: nowrap;
  }
</style>
