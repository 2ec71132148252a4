<!-- @component What anyone who reads a model's results must know of it. -->
<script lang="ts">
  import { type Model, resultOf } from '../../src/contract/models';
  import Badge from './Badge.svelte';
  import LastFoldBadge from './LastFoldBadge.svelte';
  import RefitBadge from './RefitBadge.svelte';
  import SimulatedBadge from './SimulatedBadge.svelte';
  import SuspectBadge from './SuspectBadge.svelte';

  let { model }: { model: Model } = $props();
</script>

<SimulatedBadge of={model.dataset} />
<SuspectBadge of={model.metrics.test} />
<LastFoldBadge {model} />
<RefitBadge {model} />
{#if model.stopped}<Badge>Stopped early</Badge>{/if}
{#if !model.repeatable}<Badge tone="warning">Not repeatable</Badge>{/if}
{#if resultOf(model).metrics?.ruinedAt}<Badge tone="loss">Ruined</Badge>{/if}
