<!-- @component Content with an explanation that shows on hover and on keyboard focus. -->
<script lang="ts">
  import { Tooltip } from 'bits-ui';
  import type { Snippet } from 'svelte';

  let { text, children }: { text: string; children: Snippet } = $props();
</script>

<Tooltip.Root>
  <Tooltip.Trigger type="button" class="hinted">{@render children()}</Tooltip.Trigger>
  <Tooltip.Portal>
    <Tooltip.Content class="floating hint small" role="tooltip" sideOffset={6} collisionPadding={8}>
      {text}
    </Tooltip.Content>
  </Tooltip.Portal>
</Tooltip.Root>

<style>
  :global(.hinted) {
    cursor: help;
  }
  :global(.hinted:hover) {
    text-decoration: underline dotted var(--muted);
    text-underline-offset: 3px;
  }
  :global(.hint) {
    max-width: 300px;
    padding: 6px 10px;
  }
</style>
