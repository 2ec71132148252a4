<script lang="ts">
  import Notice from './Notice.svelte';

  let { items }: { items: { name: string; reason: string }[] } = $props();
</script>

{#if items.length > 0}
  <section class="stack" aria-label="Unreadable files">
    {#each items as { name, reason } (name)}
      <Notice tone="warning"><strong>{name}</strong> could not be read. {reason}</Notice>
    {/each}
  </section>
{/if}

<style>
  section {
    gap: 8px;
    padding: 16px;
  }
</style>
