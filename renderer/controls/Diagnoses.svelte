<script lang="ts">
  import type { Diagnosis } from '../../src/contract/events';
  import Notice from './Notice.svelte';

  let { diagnoses }: { diagnoses: Diagnosis[] } = $props();
</script>

{#each diagnoses as { finding, advice }, index (index)}
  <Notice tone="warning"><strong>{finding}</strong> {advice}</Notice>
{/each}
