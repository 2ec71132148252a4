<!-- @component A refitted model has no test of its own, so this says whose verdict it carries. -->
<script lang="ts">
  import type { Model } from '../../src/contract/models';
  import { refitLabel } from '../../src/presentation/refit';
  import Badge from './Badge.svelte';

  const TONES = { edge: 'accent', unproven: 'warning', 'no-edge': 'loss', suspect: 'loss' } as const;

  /** `brief` leaves the name to the tip. */
  let { model, brief = false }: { model: Model; brief?: boolean } = $props();
</script>

{#if model.refitted}
  {const label = $derived(`Refit of ${refitLabel(model.refitted, model.heading)}`)}
  <Badge tone={TONES[model.verdict ?? 'unproven']}>
    <span title={label}>{brief ? `Refit: ${model.heading ?? 'not judged'}` : label}</span>
  </Badge>
{/if}
