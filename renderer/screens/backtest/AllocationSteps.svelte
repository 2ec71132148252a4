<!-- @component From a member's position to its weight in the portfolio, and to what was held. -->
<script lang="ts">
  import type { Allocation } from '../../../src/contract/inspection';
  import { allocationNotes, describeStep } from '../../../src/presentation/allocation';
  import { formatWeight } from '../../../src/presentation/contributions';
  import { formatMoment } from '../../../src/presentation/times';
  import Hint from '../../controls/Hint.svelte';
  import type { Session } from './session.svelte';

  let { session, allocation, position }: { session: Session; allocation: Allocation; position: number } = $props();
  const { accounting, fixedZone } = $derived(session.inspection);
  const { steps, weight, held, order } = $derived(allocation);
  const when = (time: number): string => formatMoment(time, session.zone, fixedZone !== null);
</script>

<section aria-label="Weight in the portfolio">
  <dl class="figure">
    {#each steps.some((one) => one.weight !== 0) ? steps : [] as { step, weight } (step)}
      {const { label, help } = $derived(describeStep(step, allocation))}
      <dt class="muted"><Hint text={help}>{label}</Hint></dt>
      <dd class="muted">{formatWeight(weight)}</dd>
    {/each}
    <dt><strong>Weight wanted</strong></dt>
    <dd><strong>{formatWeight(weight)}</strong></dd>
    <dt class="muted">Held into this close</dt>
    <dd>{formatWeight(held)}</dd>
    {#if order && order.held !== null}
      <dt class="muted">
        <Hint text="A position that prices have moved under 10% from an unchanged weight is left alone.">
          Held after the order
        </Hint>
      </dt>
      <dd>{formatWeight(order.held)}</dd>
    {/if}
  </dl>
  <p class="muted">{allocationNotes(allocation, position, accounting, when).join(' ')}</p>
</section>

<style>
  section {
    padding: 6px 0 8px;
    border-block: 1px solid var(--line);
  }
  dl {
    display: grid;
    grid-template-columns: 1fr auto;
    margin-bottom: 4px;
  }
  dd {
    text-align: right;
  }
</style>
