<!-- @component Why a run has its preset, and what its agent cannot see of the account while it learns. -->
<script lang="ts">
  import Notice from './Notice.svelte';
  import type { Text } from '../../src/contract/messages';
  import { inWords } from '../../src/presentation/messages';

  let { notes = [] }: { notes?: Text[] } = $props();
</script>

{#each inWords(notes, 'window') as note (note)}<Notice tone="info">{note}</Notice>{/each}
