<!-- @component Shows its content once a remote value has come, and until then why not. -->
<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import type { Remote } from '../state/remote.svelte';
  import Empty from './Empty.svelte';

  interface Props {
    remote: Remote<Value>;
    /** Completes "Loading …". */
    what: string;
    retry: () => void;
    children: Snippet<[Value]>;
  }
  let { remote, what, retry, children }: Props = $props();
</script>

{#if remote.error}
  <Empty title="Could not load {what}">
    <p class="muted" role="alert">{remote.error}</p>
    <button class="button" onclick={retry}>Try again</button>
  </Empty>
{:else if remote.value}
  {@render children(remote.value)}
{:else}
  <p class="muted loading" role="status">Loading {what}…</p>
{/if}

<style>
  .loading {
    margin: auto;
    /* A quick answer should not flash a message. */
    animation: appear 0.2s 0.25s backwards;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
