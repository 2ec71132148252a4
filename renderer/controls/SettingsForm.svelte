<!-- @component The frame of a form of settings: sections that scroll, over a footer that stays. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLFormAttributes } from 'svelte/elements';

  let { children, footer, ...attributes }: HTMLFormAttributes & { children: Snippet; footer: Snippet } = $props();
</script>

<form {...attributes}>
  <div>{@render children()}</div>
  <footer class="stack">{@render footer()}</footer>
</form>

<style>
  form {
    --label-width: 104px;
    display: grid;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
  }
  div {
    overflow: auto;
  }
  div :global(section) {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 5px;
    padding: 12px 16px;
    border-bottom: 1px solid var(--line);
  }
  div :global(section > label) {
    display: grid;
    grid-template-columns: var(--label-width) minmax(0, 1fr);
    align-items: center;
    gap: 8px;
  }
  div :global(label + p) {
    margin-bottom: 6px;
  }
  footer {
    gap: 8px;
    padding: 10px 16px 12px;
    border-top: 1px solid var(--line);
  }
  footer :global(.button) {
    height: 32px;
  }
</style>
