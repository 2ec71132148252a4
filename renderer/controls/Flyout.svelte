<!-- @component A button that opens a small panel beside itself. -->
<script lang="ts">
  import { Popover } from 'bits-ui';
  import type { Snippet } from 'svelte';

  interface Props {
    /** The panel's name. */
    label: string;
    /** The button's classes. */
    look?: string;
    open?: boolean;
    align?: 'start' | 'end';
    trigger: Snippet;
    children: Snippet;
  }
  let { label, look = 'button', open = $bindable(false), align = 'end', trigger, children }: Props = $props();
</script>

<Popover.Root bind:open>
  <Popover.Trigger class={look}>{@render trigger()}</Popover.Trigger>
  <Popover.Portal>
    <Popover.Content
      class="floating flyout"
      role="dialog"
      aria-label={label}
      {align}
      sideOffset={6}
      collisionPadding={8}
    >
      {@render children()}
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>

<style>
  :global(.flyout) {
    max-height: var(--bits-popover-content-available-height);
    padding: 12px;
    overflow: auto;
    outline: none;
  }
</style>
