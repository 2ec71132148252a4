<!-- @component Offers to correct the zone that a dataset's files were read in. -->
<script lang="ts">
  import type { Dataset } from '../../../src/contract/datasets';
  import { readZone } from '../../../src/contract/entries/zones';
  import { isDaily } from '../../../src/contract/trading-dates';
  import { describeDependants } from '../../../src/presentation/datasets';
  import { formatClock } from '../../../src/presentation/times';
  import Dialog from '../../controls/Dialog.svelte';
  import Entry from '../../controls/Entry.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { unlessEmpty } from '../../state/entries';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import Field from './Field.svelte';
  import { subjectOf } from './subject';
  import ZoneList from './ZoneList.svelte';

  let { dataset, basket }: { dataset: Dataset; /** The name of the basket that it is a member of. */ basket?: string } =
    $props();

  const id = $props.id();
  const subject = $derived(subjectOf(dataset, basket));
  const { reading, first, zoneAssumed } = $derived(dataset.members?.[0] ?? dataset);
  const clock = $derived(reading?.found?.clock ?? reading?.zone ?? 'UTC');
  let zone = $state<string | null>(null);
  const dependants = new Remote<string>();
  const moving = new Remote<void>();

  function open(): void {
    [zone, moving.error] = ['', null];
    void dependants.load(() => query('showDataset', { dataset: subject.dataset }).then(describeDependants));
  }

  async function move(to: string): Promise<void> {
    const id = await jobs.start('rezoneDataset', { ...subject, zone: to });
    // A refusal is shown here, so the status bar need not keep it.
    await jobs.outputOf(id).finally(() => jobs.dismiss(id));
    await library.refresh();
    zone = null;
  }
</script>

<!-- Files that said their own zone, and trading dates, have none to correct. -->
{#if !isDaily(dataset) && (reading?.zone || zoneAssumed !== false)}
  <p class="muted small">
    The times in the files were read as {clock}.
    <button type="button" class="link" onclick={open}>Correct the zone…</button>
  </p>
{/if}

{#if zone !== null}
  <Dialog title="Correct the zone of {dataset.name}" onclose={() => (zone = null)}>
    <form
      class="stack"
      oninput={() => (moving.error = null)}
      onsubmit={(event) => {
        event.preventDefault();
        void moving.load(() => move(zone ?? ''));
      }}
    >
      <p>
        The first bar opens at {formatClock(clock, 1000 * Date.parse(first.time))} on the clock of the files, which was taken
        to be {clock}. Whose clock is it really?
      </p>
      <Field label="Zone of the files">
        <Entry
          bind:text={() => zone ?? '', (text) => (zone = text)}
          read={unlessEmpty(readZone)}
          list={id}
          placeholder="Such as America/New_York or UTC+3"
          {@attach (input: HTMLElement) => input.focus()}
        />
      </Field>
      <ZoneList {id} />
      <p class="muted small">The bars move, with their splits and rolls, as a new version. Undo brings these back.</p>
      {#if moving.error}
        <Notice tone="error">{moving.error}</Notice>
      {:else if dependants.value}
        <Notice tone="warning">
          These stay on the bars as they are now: {dependants.value}. Train again afterwards.
        </Notice>
      {/if}
      <button class="button primary push" disabled={!zone.trim() || moving.pending}>
        {moving.pending ? 'Moving the bars…' : 'Move the bars'}
      </button>
    </form>
  </Dialog>
{/if}
