<script lang="ts">
  import { hasStops } from '../../../src/contract/stops';
  import { counted, signed } from '../../../src/presentation/format';
  import { toneOf } from '../../../src/presentation/metrics';
  import { EXIT_LABELS } from '../../../src/presentation/stops';
  import type { Session } from './session.svelte';

  let { session }: { session: Session } = $props();
  const { listing, summary } = $derived(session.trades);
  const { accounting } = $derived(session.inspection);
</script>

{#if summary}
  <span class="muted figure" role="status">
    {counted(summary.total, 'trade')}{listing.class ? ` in ${listing.class}` : ''},
    <span class={toneOf(summary.profit, session.isSuspect)}>{signed(summary.profit)}</span>
    {#if session.isSuspect}(suspect){/if}
  </span>
{/if}
<select aria-label="Side" bind:value={() => listing.side ?? 0, (side) => (listing.side = side || undefined)}>
  <option value={0}>Both sides</option>
  <option value={1}>Long</option>
  <option value={-1}>Short</option>
</select>
<select aria-label="Outcome" bind:value={() => listing.outcome ?? '', (one) => (listing.outcome = one || undefined)}>
  <option value="">Won or lost</option>
  <option value="won">Won</option>
  <option value="lost">Lost</option>
</select>
{#if hasStops(accounting) || listing.exitReason}
  <select
    aria-label="Exit reason"
    bind:value={() => listing.exitReason ?? '', (one) => (listing.exitReason = one || undefined)}
  >
    <option value="">Any exit</option>
    {#each Object.entries(EXIT_LABELS) as [reason, label] (reason)}<option value={reason}>{label}</option>{/each}
  </select>
{/if}
<input
  type="number"
  min="0"
  aria-label="Fewest bars held"
  placeholder="Fewest bars"
  bind:value={() => listing.fewestBars, (bars) => (listing.fewestBars = bars && bars > 0 ? bars : undefined)}
/>
