<!-- @component A field whose text must be read. It says what is wrong once the typing stops, and until then keeps its form from being sent. -->
<script lang="ts" module>
  import type { HTMLInputAttributes } from 'svelte/elements';

  export interface EntryProps extends Omit<HTMLInputAttributes, 'value'> {
    /** Throws a `UserError` for text that will not do. */
    read?: (text: string) => unknown;
    /** In milliseconds. */
    pause?: number;
    /** Its form announces the refusal, so the field need only show it. */
    isQuiet?: boolean;
    /** What to say after a refusal. */
    remark?: string;
  }
</script>

<script lang="ts">
  import { onDestroy } from 'svelte';
  import { refusalOf } from '../state/entries';

  interface Props extends EntryProps {
    text: string;
    /** The typing has paused, or has been ended by Enter or by leaving the field. */
    onsettle?: (hasEnded: boolean) => void;
  }
  let { text = $bindable(), read, pause = 700, isQuiet, remark, onsettle, onblur, ...rest }: Props = $props();

  const id = $props.id();
  const refusal = $derived(refusalOf(() => read?.(text)));
  let isTyping = $state(false);
  const isRefused = $derived(refusal !== null && !isTyping);
  let timer: number | undefined;

  function type(typed: string): void {
    [text, isTyping] = [typed, true];
    clearTimeout(timer);
    timer = window.setTimeout(() => settle(false), pause);
  }

  function settle(hasEnded: boolean): void {
    clearTimeout(timer);
    isTyping = false;
    onsettle?.(hasEnded);
  }
  onDestroy(() => clearTimeout(timer));
</script>

<input
  spellcheck="false"
  autocomplete="off"
  {...rest}
  bind:value={() => text, type}
  aria-invalid={isRefused}
  aria-describedby={isRefused ? id : undefined}
  onkeydown={({ key, isComposing }) => ['Enter', 'Escape'].includes(key) && !isComposing && settle(true)}
  onblur={(event) => {
    // Another window has come to the front, and the entry will go on.
    if (document.hasFocus()) queueMicrotask(() => settle(true));
    onblur?.(event);
  }}
  oninvalid={(event) => {
    event.preventDefault();
    event.currentTarget.focus();
  }}
  {@attach (input) => input.setCustomValidity(refusal ?? '')}
/>
{#if isRefused}<span {id} class="refusal loss small" role={isQuiet ? undefined : 'alert'}>{refusal} {remark}</span>{/if}

<style>
  span {
    overflow-wrap: anywhere;
  }
</style>
