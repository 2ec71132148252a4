<script lang="ts">
  import Badge from './Badge.svelte';

  let { of }: { of: { simulated: boolean } } = $props();
</script>

{#if of.simulated}<Badge tone="warning">Simulated</Badge>{/if}
