<!-- @component A dataset's name, and what can be done with it as a whole. -->
<script lang="ts">
  import type { Dataset } from '../../../src/contract/datasets';
  import { feedsOf } from '../../../src/contract/sources';
  import { describeAftermath, describeDataset } from '../../../src/presentation/datasets';
  import { counted } from '../../../src/presentation/format';
  import { formatBar } from '../../../src/presentation/times';
  import Confirm from '../../controls/Confirm.svelte';
  import Name from '../../controls/Name.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { desktop, query } from '../../state/calls';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { examination } from '../../state/scan.svelte';
  import Resample from './Resample.svelte';

  let { dataset, onappend, onselect }: { dataset: Dataset; onappend: () => void; onselect: (name: string) => void } =
    $props();

  /** What the last action did, in words. */
  const outcome = new Remote<unknown>();
  let newName = $state<string | null>(null);
  let isResampling = $state(false);
  /** Set while the user is asked about deleting or undoing. */
  let question = $state.raw<{
    action: 'Delete' | 'Undo';
    title: string;
    detail: string;
    act: () => Promise<unknown>;
  }>();

  async function rename(name: string): Promise<void> {
    if (name !== dataset.name) await query('renameDataset', { dataset: dataset.name, name });
    newName = null;
    await library.refresh();
    onselect(name);
  }

  async function exportBars(): Promise<string | null> {
    const { name } = dataset;
    const kinds = [
      { name: 'CSV', extensions: ['csv'] },
      { name: 'Parquet', extensions: ['parquet'] },
    ];
    const file = await desktop('pickDestination', { title: 'Export the dataset', kinds, fileName: `${name}.csv` });
    if (!file) return null;
    const table = {
      title: 'Export its table of instruments',
      kinds: kinds.slice(0, 1),
      fileName: `${name}-instruments.csv`,
    };
    const instruments = (dataset.members && (await desktop('pickDestination', table))) || undefined;
    // The dialog has already asked before replacing a file.
    const { warnings } = await jobs.run('exportDataset', { dataset: name, file, instruments, force: true });
    return [`Exported to ${file}${instruments ? ` and ${instruments}` : ''}.`, ...warnings].join(' ');
  }

  async function askToDelete(): Promise<void> {
    const { name } = dataset;
    const aftermath = describeAftermath('delete', await query('showDataset', { dataset: name }));
    question = {
      action: 'Delete',
      title: `Delete ${name}?`,
      detail: aftermath || 'No model was trained on it. The files that it was imported from are not touched.',
      act: () => query('deleteDataset', { dataset: name, force: Boolean(aftermath) }),
    };
  }

  async function askToUndo(): Promise<string | undefined> {
    const { name, appended } = dataset;
    const { undo } = await query('showDataset', { dataset: name });
    if (!undo) return 'There is no append or replacement to undo.';
    const span = [undo.first, undo.last].map(({ time }) => formatBar(time, undo.dateShift)).join(' to ');
    question = {
      action: 'Undo',
      title: `Undo the last ${appended ? 'append to' : dataset.members || dataset.moves ? 'change to' : 'import of'} ${name}?`,
      detail: `It goes back to ${counted(undo.bars, 'bar')}, from ${span}. ${describeAftermath('undo', undo)}`,
      act: () => query('undoDataset', { dataset: name }),
    };
  }

  function answer(confirmed: boolean): void {
    const act = question?.act;
    question = undefined;
    if (confirmed && act) void outcome.load(() => act().then(() => library.refresh()));
  }
</script>

<header class="row">
  {#if newName === null}
    <h2 class="truncate" aria-label={dataset.name}><Name name={dataset.name} /></h2>
    <span class="muted truncate" role="status">{(!outcome.error && outcome.value) || describeDataset(dataset)}</span>
  {:else}
    <form
      class="row"
      onsubmit={(event) => {
        event.preventDefault();
        void outcome.load(() => rename(newName ?? ''));
      }}
    >
      <input aria-label="New name" size="36" bind:value={newName} {@attach (input) => input.select()} />
      <button class="button primary">Save name</button>
      <button class="button" type="button" onclick={() => (newName = null)}>Cancel</button>
    </form>
  {/if}
  <span class="push"></span>
  <button
    class="button"
    disabled={Boolean(dataset.members)}
    title={dataset.members
      ? 'A scan tests one instrument, and this is a basket. Study it, or test a rule on it.'
      : 'Test which inputs foretell the price'}
    onclick={() => examination.open({ view: 'scan', request: { dataset: dataset.name } })}
  >
    Scan
  </button>
  <button
    class="button"
    disabled={Boolean(dataset.members)}
    title={dataset.members
      ? 'A test of power plants edges in one instrument, and this is a basket.'
      : 'Test how large an edge must be to be found'}
    onclick={() => examination.open({ view: 'power', request: { dataset: dataset.name } })}
  >
    Power…
  </button>
  {#if feedsOf(dataset).length > 0}
    <button
      class="button"
      title="Download the bars that are new"
      disabled={jobs
        .named('updateDownload')
        .some(({ input, status }) => input.name === dataset.name && status !== 'ended')}
      onclick={() => outcome.load(async () => void (await jobs.start('updateDownload', { name: dataset.name })))}
    >
      Update
    </button>
  {/if}
  <button class="button" onclick={onappend}>Append files…</button>
  <button class="button" title="Make a dataset of longer bars" onclick={() => (isResampling = true)}>Resample…</button>
  <button
    class="button"
    title="Take back the last {dataset.members ? 'change' : 'append, replacement or correction of the zone'}"
    onclick={() => outcome.load(askToUndo)}
  >
    Undo…
  </button>
  <button class="button" onclick={() => (newName = dataset.name)}>Rename</button>
  <button class="button" onclick={() => outcome.load(exportBars)}>Export…</button>
  <button class="button" onclick={() => outcome.load(askToDelete)}>Delete…</button>
</header>
{#if outcome.error}<Notice tone="error">{outcome.error}</Notice>{/if}

{#if isResampling}<Resample {dataset} onmade={onselect} onclose={() => (isResampling = false)} />{/if}
{#if question}
  <Confirm title={question.title} detail={question.detail} action={question.action} onanswer={answer} />
{/if}
