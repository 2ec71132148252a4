<!-- @component What an import found and did. -->
<script lang="ts">
  import Notice from '../../controls/Notice.svelte';
  import { inFormWords } from './words';

  let { notes }: { notes: string[] } = $props();
  const isWarning = (note: string): boolean => note.includes('Warning: ');
</script>

{#each notes.filter(isWarning) as note, index (index)}<Notice tone="warning">{note}</Notice>{/each}
<ul class="small" aria-label="Quality report">
  {#each notes.filter((note) => !isWarning(note)) as note, index (index)}<li>{inFormWords(note)}</li>{/each}
</ul>

<style>
  ul {
    display: grid;
    gap: 5px;
    padding-left: 16px;
    overflow-wrap: anywhere;
  }
  li::marker {
    color: var(--muted);
  }
</style>
