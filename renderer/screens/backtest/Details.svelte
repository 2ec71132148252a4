<!-- @component The tabs under the chart. All are on the screen's range, though Metrics has the others beside it. -->
<script lang="ts">
  import ChevronsDown from '@lucide/svelte/icons/chevrons-down';
  import ChevronsUp from '@lucide/svelte/icons/chevrons-up';
  import { Tabs } from 'bits-ui';
  import { untrack } from 'svelte';
  import type { Breakdown } from '../../../src/contract/inspection';
  import type { Output } from '../../../src/contract/operations';
  import { isInSample } from '../../../src/presentation/labels';
  import { benchmarkOf } from '../../../src/presentation/results';
  import Loaded from '../../controls/Loaded.svelte';
  import { query } from '../../state/calls';
  import { Remote } from '../../state/remote.svelte';
  import Distributions from './Distributions.svelte';
  import MemberTable from './MemberTable.svelte';
  import MetricsTable, { type Column } from './MetricsTable.svelte';
  import Months from './Months.svelte';
  import PublishedPlots from './PublishedPlots.svelte';
  import type { Session } from './session.svelte';
  import TradeFilters from './TradeFilters.svelte';
  import TradeTable from './TradeTable.svelte';

  const BROKEN_DOWN = ['By side', 'Months', 'Distribution'];

  let { session, isEnlarged = $bindable() }: { session: Session; isEnlarged: boolean } = $props();
  const { accounting, compared, published, title, portfolio, member } = $derived(session.inspection);
  const { ranges, range, rangeIndex: chosen } = $derived(session);

  const tabs = $derived([
    ...(portfolio ? ['Members', ...(portfolio.classes.length > 0 ? ['Classes'] : [])] : []),
    'Metrics',
    ...(compared.length > 0 ? ['Compared'] : []),
    'Trades',
    ...BROKEN_DOWN,
    ...(published ? ['As published'] : []),
  ]);
  const comparedCount = $derived(compared.length);
  const firstTab = untrack(() => (portfolio ? 'Members' : member ? 'Trades' : 'Metrics'));
  let tab = $derived(comparedCount > 0 ? 'Compared' : firstTab);

  const breakdown = new Remote<Breakdown>();
  const load = (): void => void breakdown.load(() => query('breakDown', { ...session.followUp, range: chosen }));
  const isWanted = $derived(BROKEN_DOWN.includes(tab));
  $effect(() => {
    void [session.followUp, chosen];
    untrack(() => isWanted || (breakdown.value = null));
    if (isWanted) untrack(load);
  });

  const contributions = new Remote<Output<'listContributions'>>();
  const loadContributions = (): void =>
    void contributions.load(() => query('listContributions', { ...session.followUp, range: chosen }));
  const isOfMembers = $derived(tab === 'Members' || tab === 'Classes');
  $effect(() => {
    void [session.followUp, chosen];
    if (untrack(() => portfolio)) untrack(loadContributions);
  });

  const Icon = $derived(isEnlarged ? ChevronsDown : ChevronsUp);

  function chooseClass(name: string): void {
    session.trades.listing.class = name;
    tab = 'Members';
  }

  const benchmark = $derived(benchmarkOf(accounting));
  type Range = (typeof ranges)[number];
  const own = ({ label, role, metrics, outOfSample }: Range): Column => ({
    label,
    role,
    metrics,
    isResult: outOfSample,
    isChosen: label === range.label,
  });
  const held = ({ label, buyAndHold }: Range): Column => ({
    label: benchmark.short,
    role: `${member ? 'its part of ' : ''}${benchmark.label.toLowerCase()}, on the bars of “${label}” with ${benchmark.terms}`,
    metrics: buyAndHold,
  });
  const byRange = $derived(ranges.toReversed().flatMap((one) => (one === range ? [own(one), held(one)] : own(one))));
  const verdicts = $derived((range.outOfSample && !member && session.verdicts.value) || []);
  /** Weights that are traded as they are have no sizing to share. */
  const shared = $derived(accounting.portfolio?.allocation === 'none' ? 'bars and costs' : 'bars, costs and sizing');
  const bySource = $derived([
    { ...own(range), label: title, judgement: isInSample(range.name) ? null : verdicts[0] },
    ...compared.map(({ name, inSampleOn }, index) => ({
      label: name,
      role: `on the same ${shared}${inSampleOn.includes(range.name) ? '; it trained on some of these bars' : ''}`,
      judgement: inSampleOn.includes(range.name) ? null : verdicts[index + 1],
      metrics: range.compared[index],
    })),
    held(range),
  ]);
  const { suspect } = $derived(range.metrics);
  const bySide = ({ long, short }: Breakdown): Column[] => [
    { ...own(range), label: 'Both' },
    { label: 'Long', role: 'the long trades, as an account of their own', metrics: { ...long, suspect } },
    { label: 'Short', role: 'the short trades, as an account of their own', metrics: { ...short, suspect } },
    held(range),
  ];
</script>

<Tabs.Root bind:value={tab} class="details">
  <div class="row bar small">
    <Tabs.List class="row" aria-label="Details">
      {#each tabs as name (name)}<Tabs.Trigger value={name}>{name}</Tabs.Trigger>{/each}
    </Tabs.List>
    <span class="push"></span>
    {#if tab === 'Trades'}
      <TradeFilters {session} />
    {:else}
      {#if tab === 'Members' && session.class}<button
          class="link"
          onclick={() => (session.trades.listing.class = undefined)}
        >
          Show every class
        </button>{/if}
      {#if isOfMembers}<span class="muted truncate">
          Money in {accounting.currency}{session.isSuspect ? ' (suspect)' : ''}
        </span>{/if}
    {/if}
    <button
      class="button quiet"
      aria-label="Enlarge"
      aria-pressed={isEnlarged}
      title={isEnlarged ? 'Show the chart' : 'Enlarge the tables'}
      onclick={() => (isEnlarged = !isEnlarged)}
    >
      <Icon size={14} />
    </button>
  </div>
  {#key tab}
    <Tabs.Content value={tab} class="panel">
      {#if tab === 'Metrics' || tab === 'Compared'}
        <MetricsTable columns={tab === 'Metrics' ? byRange : bySource} currency={accounting.currency} />
      {:else if isOfMembers}
        <Loaded remote={contributions} what="the members" retry={loadContributions}>
          {#snippet children(figures)}
            {#if tab === 'Classes'}
              <MemberTable {session} {figures} by="class" onchoose={chooseClass} />
            {:else}
              <MemberTable {session} {figures} by="member" onchoose={(symbol) => session.openMember({ symbol })} />
            {/if}
          {/snippet}
        </Loaded>
      {:else if tab === 'Trades'}
        <TradeTable {session} />
      {:else if tab === 'As published' && published}
        <PublishedPlots {published} inspection={session.inspection} />
      {:else}
        <Loaded remote={breakdown} what="the breakdown" retry={load}>
          {#snippet children(figures)}
            {#if tab === 'By side'}
              <MetricsTable columns={bySide(figures)} currency={accounting.currency} />
            {:else if tab === 'Months'}
              <Months years={figures.years} zone={session.zone} isSuspect={session.isSuspect} />
            {:else}
              <Distributions
                {figures}
                zone={session.zone}
                isSuspect={session.isSuspect}
                currency={accounting.currency}
              />
            {/if}
          {/snippet}
        </Loaded>
      {/if}
    </Tabs.Content>
  {/key}
</Tabs.Root>

<style>
  :global(.details),
  :global(.details .panel) {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  :global(.details .panel) {
    overflow: hidden auto;
  }
  .bar {
    flex: none;
    flex-wrap: wrap;
    gap: 0 6px;
    padding: 0 12px 0 10px;
    border-bottom: 1px solid var(--line);
  }
  .bar :global([role='tab']) {
    height: 31px;
    padding: 0 6px;
    color: var(--muted);
    font-weight: 500;
    white-space: nowrap;
  }
  .bar :global([role='tab']:is(:hover, [aria-selected='true'])) {
    color: var(--text);
  }
  .bar :global([aria-selected='true']) {
    box-shadow: inset 0 -2px var(--accent);
  }
  .button {
    flex: none;
    height: 24px;
    padding: 0 5px;
  }
  .bar :global(:is(select, input)) {
    width: auto;
    height: 24px;
    field-sizing: content;
  }
</style>
