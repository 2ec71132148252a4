<!-- @component Why the position at one bar's close was chosen, and the trade that came of it. -->
<script lang="ts">
  import type { BarExplanation } from '../../../src/contract/inspection';
  import { CAUSES, isOverruled } from '../../../src/presentation/causes';
  import { brief, fixed, significant } from '../../../src/presentation/format';
  import { describeLevels } from '../../../src/presentation/stops';
  import { formatMoment } from '../../../src/presentation/times';
  import type { Selection } from '../../chart/overlay';
  import Hint from '../../controls/Hint.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import AllocationSteps from './AllocationSteps.svelte';
  import BarPanel from './BarPanel.svelte';
  import Influences from './Influences.svelte';
  import { atSelectedBar } from './selected-bar.svelte';
  import type { Session } from './session.svelte';
  import TradeCard from './TradeCard.svelte';

  let { session, selection }: { session: Session; selection: Selection } = $props();
  const { bar, trade } = $derived(selection);
  const { fixedZone, explainable } = $derived(session.inspection);

  const { answer: explanation, load } = atSelectedBar(() => session, 'explainBar');

  const sideOf = (position: number): string => (position === 0 ? 'flat' : position > 0 ? 'long' : 'short');
  const sized = (position: number): string =>
    Number.isInteger(position) ? sideOf(position) : `${significant(100 * Math.abs(position), 2)}% ${sideOf(position)}`;

  function choiceOf(held: number, position: number, isMember: boolean): string {
    const [before, after] = [sized(held), sized(position)];
    if (before !== after) return `${isMember ? 'Its position: from' : 'From'} ${before} to ${after}`;
    return `${isMember ? 'Its position: still' : 'Stay'} ${position === held ? '' : 'about '}${after}`;
  }
</script>

<BarPanel title="Why" label="Decision" {session} {selection}>
  {#if trade}<TradeCard {session} {trade} {bar} />{/if}
  <Loaded remote={explanation} what="the decision" retry={load}>
    {#snippet children(decision)}
      {const { position, held, causes, stopped, probabilities, value, inputs, method, allocation, time } = $derived(
        decision as BarExplanation,
      )}
      {const isOwn = $derived(!isOverruled(causes))}
      <div>
        <p class="row">
          <strong class="choice">
            {choiceOf(held, position, Boolean(allocation))}
          </strong>
          {#if isOwn && value !== null}
            <span class="push figure">
              <Hint
                text="The future reward that the critic expects. Its unit is one standard deviation of a bar's price change, not money."
              >
                <span class="muted">Value</span>
              </Hint>
              {brief(value)}
            </span>
          {/if}
        </p>
        <p class="muted">At the close of the {formatMoment(time, session.zone, fixedZone !== null)} bar</p>
        {#each causes as cause (cause)}<p>{CAUSES[cause]}</p>{/each}
        {#if stopped}
          <p>
            {describeLevels({ stoppedBy: stopped.by })}
            {#if stopped.refused !== 0}The signal is {sized(stopped.refused)}, and is not traded until it changes.{/if}
          </p>
        {/if}
      </div>
      {#if allocation}<AllocationSteps {session} {allocation} {position} />{/if}
      {#if isOwn && probabilities}
        <dl aria-label="Probabilities">
          {#each ['long', 'flat', 'short'] as const as side (side)}
            <dt class="muted">{side}</dt>
            <dd class="row figure">
              <span class="track"><i class={side} style:width="{100 * probabilities[side]}%"></i></span>
              <span class="probability">{fixed(100 * probabilities[side], 1)}%</span>
            </dd>
          {/each}
        </dl>
      {/if}
      {#if !isOwn}
        <p class="muted">The {explainable ? 'agent' : 'signal'} had no say at this bar.</p>
      {:else if explainable}
        <Influences {inputs} {method} />
      {:else if session.followUp.source.kind === 'rule'}
        <p class="formula">{session.followUp.source.rule}</p>
        <p class="muted">This rule gave the signal. To see its parts at this bar, add them under Indicators.</p>
      {:else}
        <p class="muted">This signal is from your file, so there are no inputs to show.</p>
      {/if}
    {/snippet}
  </Loaded>
</BarPanel>

<style>
  .choice {
    font-size: 13px;
  }
  dl {
    display: grid;
    grid-template-columns: 42px 1fr;
  }
  dt {
    text-transform: capitalize;
  }
  .track {
    display: flex;
    flex: 1;
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--hover);
  }
  i {
    background: var(--muted);
  }
  .long {
    background: var(--long);
  }
  .short {
    background: var(--short);
  }
  .probability {
    width: 44px;
    text-align: right;
  }
</style>
