<!-- @component A study's verdict, or why it has none yet. -->
<script lang="ts">
  import { type Entry, isActive, stateOf, VERDICT_TONES } from '../state/studies.svelte';

  let { entry }: { entry: Entry } = $props();
  const verdict = $derived(entry.row?.verdict);
  const tone = $derived(isActive(entry.job) ? 'accent' : verdict ? VERDICT_TONES[verdict] : 'muted');
</script>

<span class="small" style:color="var(--{tone})">{stateOf(entry)}</span>

<style>
  span {
    font-weight: 500;
    white-space: nowrap;
  }
</style>
