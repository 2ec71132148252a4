<!-- @component A control under its label. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { label, children }: { label: string; children: Snippet } = $props();
</script>

<label><span class="muted small truncate">{label}</span>{@render children()}</label>

<style>
  label {
    display: grid;
    gap: 3px;
    min-width: 0;
  }
</style>
