<script lang="ts">
  import type { TrainingPoint } from '../../../src/contract/events';
  import { learningCurve } from '../../../src/presentation/charts/training';
  import { compact, percent, rounded } from '../../../src/presentation/format';
  import ChartFigure from '../../chart/ChartFigure.svelte';

  /** These have a place before the first point. */
  const USUAL = ['reward', 'validationProfit', 'entropy', 'stepsPerSecond'];

  let { curve, currency }: { curve: TrainingPoint[]; currency: string } = $props();

  const curves = $derived([
    {
      field: 'reward',
      title: 'Reward',
      help: "The mean reward per step on the train range. It is the one that the agent learns from. Profit counts in standard deviations of a bar's price change, not in money.",
      unit: 'a step',
      format: (value: number) => rounded(value, 4),
    },
    {
      field: 'validationProfit',
      title: 'Validation profit',
      help: 'Net profit on the validation range, at real costs. The saved weights are chosen for it, so it is biased upward. Only the test range is a result.',
      unit: currency,
      format: (value: number) => rounded(value, 2),
    },
    {
      field: 'entropy',
      title: 'Entropy',
      help: 'The entropy of the action probabilities: ln 3 = 1.099 if all three are equally likely, and 0 if the agent is certain.',
      unit: 'nats',
      format: (value: number) => rounded(value, 3),
    },
    {
      field: 'approxKl',
      title: 'Approximate KL',
      help: "How far one round's updates move the policy, as a KL divergence. Over 0.05, they are too large: lower the learning rate.",
      unit: 'nats',
      format: (value: number) => rounded(value, 4),
    },
    {
      field: 'clipFraction',
      title: 'Clipped fraction',
      help: "The steps at which an action's probability has changed by more than the clip range. Over 30%, the updates are too large.",
      unit: 'of steps',
      format: (value: number) => percent(value, 1),
    },
    {
      field: 'explainedVariance',
      title: 'Explained variance',
      help: "How much of the returns' variance the critic predicts: 1 is all, and under 0 is worse than a constant. The returns contain the critic's own next value, so a high figure is no sign of an edge.",
      unit: '',
      format: (value: number) => rounded(value, 3),
    },
    {
      field: 'stepsPerSecond',
      title: 'Speed',
      help: 'Bars learned from in a second, over all workers.',
      unit: 'steps a second',
      format: compact,
    },
  ] as const);
</script>

{#each curves as { field, title, help, unit, format } (field)}
  {const points = $derived(
    curve.flatMap(({ step, [field]: value }) => (value === null || value === undefined ? [] : { step, value })),
  )}
  <!-- A run with no validation range, or an agent that draws no actions, lacks a curve. -->
  {#if points.length > 0 || (curve.length === 0 && USUAL.includes(field))}
    {const latest = $derived(points.at(-1))}
    <ChartFigure {title} {help} chart={learningCurve(title, points, format)} card>
      {#if latest}
        <span class="push figure">{format(latest.value)} <span class="muted small">{unit}</span></span>
      {:else}
        <span class="push muted small">No points yet</span>
      {/if}
    </ChartFigure>
  {/if}
{/each}
