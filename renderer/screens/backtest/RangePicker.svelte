<!-- @component Chooses the one range that the whole screen is on: one of the source's own, or dates. -->
<script lang="ts">
  import CalendarRange from '@lucide/svelte/icons/calendar-range';
  import X from '@lucide/svelte/icons/x';
  import type { Period } from '../../../src/contract/backtest-request';
  import { readTimeAfter } from '../../../src/contract/entries/times';
  import { formatRange } from '../../../src/presentation/times';
  import Flyout from '../../controls/Flyout.svelte';
  import { shown } from '../../state/backtest.svelte';
  import { query } from '../../state/calls';
  import { Remote } from '../../state/remote.svelte';
  import type { Session } from './session.svelte';

  let { session }: { session: Session } = $props();
  const { ranges, range, rangeIndex, zone } = $derived(session);
  const ends = $derived(formatRange(range, zone).split(' to '));

  let open = $state(false);
  const check = new Remote<void>();

  function choose(period?: Period): void {
    Object.assign(shown, { period, range: undefined });
    open = false;
  }

  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const [first, last] = [...new FormData(event.currentTarget).values()].map((text) => String(text).trim());
    void check.load(async () => {
      // A range may begin or end within a day, so an end that was not touched keeps its very bar.
      const [from, to] = [first === ends[0] ? range.from : first, last === ends[1] ? range.to : readTimeAfter(last)];
      const period = from || to ? { from: from || undefined, to: to || undefined, zone } : undefined;
      // Dates that are refused are told here, and leave the screen as it is.
      await query('inspect', { ...session.followUp, period });
      choose(period);
    });
  }
</script>

<div class="row" role="group" aria-label="Range">
  {#each [...ranges.entries()].reverse() as [index, { name, label, role }] (name)}
    <button
      class="button quiet"
      title={role}
      aria-pressed={index === rangeIndex}
      onclick={() => session.chooseRange(index)}
    >
      {label}
    </button>
  {/each}
  <Flyout label="Dates" look="button quiet" align="start" bind:open>
    {#snippet trigger()}<CalendarRange size={14} /> <span class="wide" title="Dates">Dates</span>{/snippet}
    <form class="stack small" onsubmit={submit}>
      <div class="row">
        {#each ['First day', 'Last day'] as label, index (label)}
          <label>
            {label}
            <input
              name={label}
              class="figure"
              value={ends[index]}
              onfocus={({ currentTarget }) => currentTarget.select()}
            />
          </label>
        {/each}
      </div>
      {#if check.error}<p class="loss" role="alert">{check.error}</p>{/if}
      <p class="muted">
        The account starts flat on the first day. A time may follow a date{session.inspection.fixedZone
          ? ''
          : `, in ${zone}`}. Any record has a good stretch, so a part is an edge only if the whole is.
      </p>
      <button class="button primary" disabled={check.pending}>Use these dates</button>
    </form>
  </Flyout>
  {#if shown.period}
    <button class="button quiet" aria-label="Show all dates" title="Show all dates" onclick={() => choose()}>
      <X size={13} />
    </button>
  {/if}
</div>

<style>
  [role='group'] {
    gap: 2px;
  }
  form {
    gap: 8px;
    width: 290px;
  }
  label {
    display: grid;
    gap: 4px;
  }
</style>
