<!-- @component One trade, with all that is needed to check its profit by hand. -->
<script lang="ts">
  import type { ShownTrade } from '../../../src/contract/trades';
  import {
    counted,
    exact,
    formatPrice,
    formatUnits,
    grouped,
    signed,
    significant,
  } from '../../../src/presentation/format';
  import { toneOf } from '../../../src/presentation/metrics';
  import { describeLevels, EXIT_LABELS } from '../../../src/presentation/stops';
  import Flyout from '../../controls/Flyout.svelte';
  import FillList from './FillList.svelte';
  import type { Session } from './session.svelte';

  /** `bar` is the one that is being explained. */
  let { session, trade, bar }: { session: Session; trade: ShownTrade; bar: number } = $props();
  const { accounting, member } = $derived(session.inspection);
  const { multiplier } = $derived((member && accounting.portfolio?.members[member.index]) ?? accounting);
  const { side, exitReason, fees, carry, profit } = $derived(trade);

  const exitLabel = $derived(exitReason === null ? 'Open' : exitReason === 'signal' ? 'Exit' : EXIT_LABELS[exitReason]);
  const ends = $derived([
    ['Entry', trade.decisionBar, trade.entryPrice],
    [exitLabel, trade.exitDecisionBar, trade.exitPrice],
  ] as const);
  // A price's usual digits would be too few to give the cents.
  const [entered, left] = $derived([trade.averageEntry, trade.averageExit].map((price) => significant(price, 9)));
  const lines = $derived([
    [side > 0 ? 'Units bought' : 'Units sold', formatUnits(trade.unitsTraded)],
    ...(multiplier === 1 ? [] : [['Multiplier', exact(multiplier)]]),
    ['Average entry', entered],
    [trade.open ? 'Average exit or last close' : 'Average exit', left],
    ['From the prices', signed(profit + fees + carry)],
    ['Fees', signed(-fees)],
    ...(carry === 0 ? [] : [['Carry and funding', signed(-carry)]]),
  ]);
</script>

<section aria-label="Trade">
  <p class="row">
    <strong>Trade {grouped(trade.number)}: {side > 0 ? 'long' : 'short'}, {counted(trade.bars, 'bar')}</strong>
    <strong class={['push figure', toneOf(profit, session.isSuspect)]}>{signed(profit)}</strong>
  </p>
  <p class="row ends">
    {#each ends as [label, decided, price] (label)}
      <button
        class="button figure"
        aria-pressed={bar === decided}
        disabled={decided === null}
        onclick={() => session.showBar(decided ?? bar, trade)}
      >
        {label}
        {formatPrice(price)}
      </button>
    {/each}
  </p>
  <dl class="figure">
    <dt class="muted">Fills</dt>
    <dd>
      <Flyout label="Fills" look="link">
        {#snippet trigger()}{counted(trade.fills, 'fill')}{/snippet}
        {#key trade}<FillList {session} {trade} />{/key}
      </Flyout>
    </dd>
    {#each lines as [label, value] (label)}<dt class="muted">{label}</dt>
      <dd>{value}</dd>{/each}
  </dl>
  <p class="muted">MAE {signed(trade.mae)}, MFE {signed(trade.mfe)}</p>
  {#if describeLevels(trade)}<p class="muted">At entry: {describeLevels(trade)}</p>{/if}
</section>

<style>
  section {
    padding-bottom: 8px;
    border-bottom: 1px solid var(--line);
  }
  .ends {
    gap: 6px;
    margin: 4px 0;
  }
  .ends button {
    flex: 1;
    height: 24px;
  }
  [aria-pressed='true'] {
    border-color: var(--accent);
  }
  dl {
    display: grid;
    grid-template-columns: 1fr auto;
    line-height: 1.35;
  }
  dd {
    text-align: right;
  }
</style>
