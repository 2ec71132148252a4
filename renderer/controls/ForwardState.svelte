<script lang="ts">
  import type { ForwardTest } from '../../src/contract/forward';
  import { FORWARD_STATES } from '../../src/presentation/forward';
  import Badge from './Badge.svelte';

  const TONES = {
    following: 'accent',
    waiting: 'muted',
    stopped: 'muted',
    stale: 'warning',
    'held-up': 'loss',
    ruined: 'loss',
  } as const;

  let { test }: { test: ForwardTest } = $props();
</script>

<Badge tone={TONES[test.state]}>{FORWARD_STATES[test.state]}</Badge>
{#if test.standing && test.standing !== 'inside'}
  <Badge tone={test.standing === 'below' ? 'loss' : 'warning'}>
    {test.standing === 'below' ? 'Below' : 'Above'} its range
  </Badge>
{/if}
