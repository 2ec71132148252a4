<!-- @component A result's warnings. They fold to one line, since the chart needs the room, and do so at first in a low window. -->
<script lang="ts">
  import { MediaQuery } from 'svelte/reactivity';
  import Notice from '../../controls/Notice.svelte';

  let { warnings, isOfPortfolio }: { warnings: string[]; isOfPortfolio: boolean } = $props();

  const isLow = new MediaQuery('max-height: 760px');
  const text = $derived(warnings.join(' '));
  /** The user's choice holds until the warnings change. */
  let choice = $state({ text: '', isFolded: false });
  const isFolded = $derived(choice.text === text ? choice.isFolded : isLow.current);
</script>

<Notice tone="warning">
  <span class={{ isFolded }}>
    {#if isOfPortfolio}<strong>Of the portfolio.</strong>{/if}
    {text}
  </span>
  {#snippet action()}
    <button class="link" aria-expanded={!isFolded} onclick={() => (choice = { text, isFolded: !isFolded })}>
      {!isFolded ? 'Fold' : warnings.length > 1 ? `Read all ${warnings.length}` : 'Read all'}
    </button>
  {/snippet}
</Notice>

<style>
  .isFolded {
    display: block;
    overflow: hidden;
    contain: inline-size;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
</style>
