<script lang="ts">
  import { go } from '../state/place.svelte';
  import Empty from './Empty.svelte';

  let { detail }: { detail: string } = $props();
</script>

<Empty title="No models yet" {detail}>
  <button class="button primary" onclick={() => go('Train')}>Train an agent</button>
</Empty>
