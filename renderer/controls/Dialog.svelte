<!-- @component A modal panel. It is open for as long as it is shown. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { Dialog } from 'bits-ui';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** In pixels. */
    width?: number;
    /** It fills the window's height. */
    isTall?: boolean;
    onclose: () => void;
    children: Snippet;
  }
  let { title, width = 480, isTall = false, onclose, children }: Props = $props();
</script>

<Dialog.Root open onOpenChange={onclose}>
  <Dialog.Portal>
    <Dialog.Overlay class="backdrop" />
    <Dialog.Content preventScroll={false}>
      {#snippet child({ props })}
        <div {...props} class={['floating stack panel', { isTall }]} style:width="{width}px">
          <Dialog.Title><strong>{title}</strong></Dialog.Title>
          {@render children()}
          <Dialog.Close class="button quiet close" aria-label="Close"><X size={15} /></Dialog.Close>
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .panel {
    position: fixed;
    top: 12%;
    left: 50%;
    max-width: 94vw;
    max-height: 80vh;
    padding: 20px;
    overflow: auto;
    overflow-wrap: anywhere;
    background: var(--surface);
    translate: -50%;
  }
  .isTall {
    top: 4vh;
    height: 92vh;
    max-height: none;
  }
  .panel :global(.close) {
    position: absolute;
    top: 14px;
    right: 14px;
  }
  strong {
    display: block;
    padding-right: 28px;
    font-size: 14px;
  }
</style>
