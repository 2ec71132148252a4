<!-- @component A refitted model has no test of its own, so this says whose verdict it carries. -->
<script lang="ts">
  import type { Model } from '../../src/contract/models';
  import { refitLabel } from '../../src/presentation/refit';
  import Badge from './Badge.svelte';

  const TONES = { edge: 'accent', unproven: 'warning', 'no-edge': 'loss', suspect: 'loss' } as const;

  let { model }: { model: Model } = $props();
</script>

{#if model.refitted}
  <Badge tone={TONES[model.verdict ?? 'unproven']}>Refit of {refitLabel(model.refitted, model.heading)}</Badge>
{/if}
