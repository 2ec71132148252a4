<!-- @component The simulated basket. One click studies it, and opens its portfolio when that is done. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import type { Dataset } from '../../../src/contract/datasets';
  import { nextFreeName } from '../../../src/contract/names';
  import { describeDataset } from '../../../src/presentation/datasets';
  import JobProgress from '../../controls/JobProgress.svelte';
  import Notice from '../../controls/Notice.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { openBacktest } from '../../state/backtest.svelte';
  import { query } from '../../state/calls';
  import { jobs } from '../../state/jobs.svelte';
  import { place } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';

  /** Its runs hardly differ by seed, and fewer folds keep the wait short. */
  const SETTINGS = { folds: 3, seeds: 1 };

  let { basket }: { basket?: Dataset } = $props();

  const running = $derived(
    jobs.named('study').find(({ input, status }) => input.dataset === basket?.name && status !== 'ended'),
  );
  const outcome = new Remote<void>();

  async function study(): Promise<void> {
    // It is made when it is first wanted, so that it does not slow the first start.
    const [{ name: dataset, hash }] = await jobs.run('addSamples', { basket: true });
    const { studies, unreadable } = await query('listStudyRows', {});
    let name = studies.find((one) => one.finished && one.dataset.hash === hash)?.name;
    if (name === undefined) {
      name = nextFreeName(
        [...studies, ...unreadable].map((one) => one.name),
        dataset,
        '-study',
      );
      await jobs.run('study', { dataset, name, settings: SETTINGS });
    }
    // Whoever has gone on to other work is not pulled away from it.
    if (place.screen === 'Start') openBacktest({ kind: 'study', study: name });
  }
</script>

<h3 class="row">A basket with a faint edge <SimulatedBadge of={{ simulated: true }} /></h3>
<p class="muted">
  Made-up daily markets with trends as faint as those of real futures. One agent trades them all as a portfolio. Its
  profit says nothing about real markets.
</p>
{#if basket}<p class="small">{describeDataset(basket)}</p>{/if}
{#if outcome.error}<Notice tone="error">{outcome.error}</Notice>{/if}
{#if running}
  <div class="row action small"><JobProgress job={running} /></div>
{:else}
  <button class="button action" disabled={outcome.pending} onclick={() => outcome.load(study)}>
    <Play size={13} />
    {outcome.pending ? 'Making the basket…' : 'Study the basket'}
  </button>
{/if}

<style>
  h3 {
    font-size: 14px;
  }
  p:last-of-type {
    margin-bottom: 8px;
  }
  .action {
    height: 32px;
    margin-top: auto;
  }
  button {
    align-self: start;
  }
</style>
