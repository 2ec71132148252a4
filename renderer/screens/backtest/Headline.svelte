<!-- @component The figures of the screen's range, with its costs and warnings. Only the result has a verdict. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import type { Snippet } from 'svelte';
  import { rangeHeading } from '../../../src/presentation/labels';
  import { markRuin, METRICS } from '../../../src/presentation/metrics';
  import { benchmarkOf } from '../../../src/presentation/results';
  import { formatMoment, formatRange } from '../../../src/presentation/times';
  import Diagnoses from '../../controls/Diagnoses.svelte';
  import Figure from '../../controls/Figure.svelte';
  import Hint from '../../controls/Hint.svelte';
  import Notice from '../../controls/Notice.svelte';
  import Verdict from '../../controls/Verdict.svelte';
  import { go } from '../../state/place.svelte';
  import type { Session } from './session.svelte';
  import Warnings from './Warnings.svelte';
  import AccountEditor from './AccountEditor.svelte';

  const LEADING = ['netProfit', 'totalReturn', 'sharpe', 'maxDrawdown', 'trades'] as const;

  let { session, children }: { session: Session; children: Snippet } = $props();
  const { accounting, criteria, warnings, diagnoses, explainable, dataset, fixedZone, member } = $derived(
    session.inspection,
  );
  const { ranges, range } = $derived(session);
  const { resultIndex } = $derived(session.inspection);
  const result = $derived(ranges[resultIndex]);
  const benchmark = $derived(benchmarkOf(accounting));
  const judgement = $derived(range.outOfSample ? session.verdicts.value?.[0] : null);
</script>

<section class="stack" aria-label="Result">
  <div class="figures">
    {#if member}
      <div class="member">
        <button
          class="link row small"
          onclick={() => session.portfolio?.openMember(null)}
          {@attach (button) => button.focus()}
        >
          <ChevronLeft size={14} /> Portfolio
        </button>
        <h2 class="value truncate">{member.symbol}</h2>
        <p class="muted peer">{member.class ? `${member.class}. ` : ''}Its part; no verdict of its own</p>
      </div>
    {/if}
    {#if result.outOfSample}
      <div>
        <h2>{rangeHeading(range)}</h2>
        <p class={['small role', range.outOfSample ? 'muted' : 'caution']}>{range.role}</p>
        <p class="muted small">{formatRange(range, session.zone)}</p>
      </div>
      {#if !member}<div class="verdict">
          <p class="muted small">Verdict</p>
          {#if !range.outOfSample}
            <p class="caution">None here</p>
            <button class="link peer" onclick={() => session.chooseRange(resultIndex)}>See {result.label}</button>
          {:else if session.verdicts.error}
            <Hint text={session.verdicts.error}><span class="loss">Not judged</span></Hint>
          {:else if judgement}
            <Verdict {judgement} />
          {:else}
            <p class="muted" role="status">Judging…</p>
          {/if}
        </div>{/if}
      {#each LEADING as name (name)}
        <div role="group" aria-label={METRICS[name].label}>
          <p class="muted small"><Hint text={METRICS[name].definition}>{METRICS[name].label}</Hint></p>
          <p class="value">
            <Figure {name} metrics={range.metrics} plain={!judgement} />
            {#if METRICS[name].unit === 'money'}<span class="muted small">{accounting.currency}</span>{/if}
          </p>
          <p class="muted peer">
            <abbr title="{benchmark.label}{member ? ', its part' : ''}">
              {name === 'netProfit' ? markRuin(benchmark.short, range.buyAndHold) : benchmark.short}
            </abbr>
            <Figure {name} metrics={range.buyAndHold} plain />
          </p>
        </div>
      {/each}
    {:else}
      <div class="none">
        <Notice tone="warning">
          <strong>No bars here are out of sample, so there is no result.</strong> Every figure below is from dates that the
          model learned from or was chosen on. Choose later bars, or train with a split that holds some out.
        </Notice>
      </div>
    {/if}
    <div class="account"><AccountEditor {accounting} {criteria} dataset={dataset.name} member={member?.index} /></div>
  </div>
  {@render children()}
  {#if result.metrics.suspect}<Notice tone="error"><strong>Suspect.</strong> {result.metrics.suspect}</Notice>{/if}
  {#each ranges as { label, metrics } (label)}
    {#if metrics.ruinedAt}
      <Notice tone="error">
        <strong>Ruined ({label}).</strong>
        {member ? "The portfolio's equity" : 'Equity'} reached zero at {formatMoment(
          1000 * Date.parse(metrics.ruinedAt),
          session.zone,
          fixedZone !== null,
        )}, and the account was closed out.
      </Notice>
    {/if}
  {/each}
  {#if warnings.length > 0}<Warnings {warnings} isOfPortfolio={Boolean(member)} />{/if}
  {#if range.metrics.trades > 0}
    <Diagnoses {diagnoses} brief />
  {:else if member}
    <Notice tone="info">{member.symbol} was not traded in this range. Click a bar to see why.</Notice>
  {:else}
    <Notice tone="warning">
      <strong>No trade was made in this range.</strong>
      {#if session.followUp.source.kind === 'rule'}
        The rule gives no position, or gives one only where the instrument allows no trade.
      {:else if !explainable}
        Every position in the file is flat, or falls where the instrument's rules allow no trade.
      {:else if diagnoses.length > 0}
        {diagnoses.map(({ finding, advice }) => `${finding} ${advice}`).join(' ')}
      {:else}
        The agent found nothing that it expected to beat the costs it trained with, which may be the right answer. Check
        the costs, or try longer bars or more features. Click a bar to see how near it came.
      {/if}
      {#snippet action()}
        {#if explainable}<button class="link" onclick={() => go('Train', { dataset: dataset.name })}>
            Train again
          </button>{/if}
      {/snippet}
    </Notice>
  {/if}
</section>

<style>
  section {
    gap: 6px;
    padding: 6px 12px 6px 16px;
    border-bottom: 1px solid var(--line);
  }
  @media (height <= 760px) {
    section {
      gap: 4px;
      padding-block: 4px;
    }
    section :global(.notice) {
      padding-block: 3px;
    }
  }
  .figures {
    display: flex;
    align-items: center;
    flex-wrap: wrap;
    gap: 6px clamp(16px, 1.9vw, 48px);
    line-height: 1.35;
    white-space: nowrap;
  }
  .account,
  .none {
    display: flex;
    flex: 1 1 220px;
    justify-content: end;
    white-space: normal;
  }
  .none {
    justify-content: start;
  }
  .verdict {
    display: grid;
    align-content: start;
    align-self: stretch;
    gap: 2px;
    min-width: 112px;
    justify-items: start;
  }
  .member {
    max-width: 240px;
    padding-right: clamp(12px, 1.4vw, 32px);
    border-right: 1px solid var(--line);
  }
  .member button {
    gap: 0;
    margin-left: -4px;
  }
  .caution {
    color: var(--warning);
  }
  .role::first-letter {
    text-transform: uppercase;
  }
  .value {
    font-size: 18px;
    font-weight: 600;
    line-height: 1.25;
  }
  .value span {
    font-weight: 400;
  }
  .peer {
    font-size: 11px;
  }
  abbr {
    text-decoration: none;
  }
</style>
