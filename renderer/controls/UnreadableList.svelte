<script lang="ts">
  import Notice from './Notice.svelte';

  let { items, ondelete }: { items: { name: string; reason: string }[]; ondelete?: (name: string) => void } = $props();
</script>

{#if items.length > 0}
  <section class="stack" aria-label="Unreadable files">
    {#each items as { name, reason } (name)}
      <Notice tone="warning">
        <strong>{name}</strong> could not be read. {reason}
        {#snippet action()}
          {#if ondelete}<button class="link" aria-label="Remove {name}" onclick={() => ondelete(name)}>
              Remove…
            </button>{/if}
        {/snippet}
      </Notice>
    {/each}
  </section>
{/if}

<style>
  section {
    flex: none;
    gap: 8px;
    max-height: 30vh;
    overflow: auto;
    padding: 16px;
  }
</style>
