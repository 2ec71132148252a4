<script lang="ts">
  import type { TrainingPoint } from '../../../src/contract/events';
  import Curve from '../../chart/Curve.svelte';
  import { formatCompact, formatDecimals } from '../../format';

  let { curve, currency }: { curve: TrainingPoint[]; currency: string } = $props();

  const curves = $derived([
    {
      field: 'reward',
      title: 'Reward',
      help: "The mean reward of a step on the train range, in deviations of a bar's move. It is shaped for learning and is not money.",
      unit: 'a step',
      format: formatDecimals(4),
    },
    {
      field: 'validationProfit',
      title: 'Validation profit',
      help: 'Net profit on the validation range, at real costs. The weights are chosen by it, so its best is flattering: only the test range is a result.',
      unit: currency,
      format: formatDecimals(2),
    },
    {
      field: 'entropy',
      title: 'Entropy',
      help: 'How undecided the agent is: 1.099 is a pure guess, and 0 is certainty.',
      unit: 'nats',
      format: formatDecimals(3),
    },
    {
      field: 'stepsPerSecond',
      title: 'Speed',
      help: 'Bars learned from in a second, over all workers.',
      unit: 'steps a second',
      format: formatCompact,
    },
  ] as const);
</script>

{#each curves as { field, ...look } (field)}
  {const points = $derived(curve.flatMap(({ step, [field]: value }) => (value === null ? [] : { step, value })))}
  <!-- A run with no validation range, or an agent that draws no actions, lacks a curve. -->
  {#if curve.length === 0 || points.length > 0}<Curve {...look} {points} />{/if}
{/each}
