<script lang="ts">
  import FileUp from '@lucide/svelte/icons/file-up';
  import Confirm from '../../controls/Confirm.svelte';
  import DropTarget from '../../controls/DropTarget.svelte';
  import Loaded from '../../controls/Loaded.svelte';
  import NoModels from '../../controls/NoModels.svelte';
  import Notice from '../../controls/Notice.svelte';
  import Screen from '../../controls/Screen.svelte';
  import UnreadableList from '../../controls/UnreadableList.svelte';
  import { fileNameOf, freeName } from '../../format';
  import { desktop, query } from '../../state/calls';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';
  import ModelTable from './ModelTable.svelte';

  const kinds = [{ name: 'Holdout models', extensions: ['holdout'] }];

  /** What the last action did, in words; null if its dialog was dismissed. */
  const outcome = new Remote<string | null>();
  let doomed = $state<string | null>(null);

  const act = (work: () => Promise<string | null>) => outcome.load(() => work().finally(() => library.refresh()));

  async function importFiles(files: string[]): Promise<string | null> {
    const taken = library.models.map(({ name }) => name);
    const imported: string[] = [];
    for (const file of files) {
      const name = freeName(fileNameOf(file).replace(/\.holdout$/i, ''), [...taken, ...imported]);
      imported.push((await query('importModel', { file, name })).name);
    }
    return imported.length > 0 ? `Imported ${imported.join(', ')}.` : null;
  }

  const pickAndImport = async () =>
    importFiles(await desktop('pickFiles', { title: 'Import models', kinds, multiple: true }));

  async function exportModel(model: string): Promise<string | null> {
    const file = await desktop('pickDestination', { title: 'Export the model', kinds, fileName: `${model}.holdout` });
    // The dialog has already asked before replacing a file.
    return file && `Exported ${model} to ${(await query('exportModel', { model, file, force: true })).file}.`;
  }

  function answerDeletion(confirmed: boolean): void {
    const model = doomed;
    doomed = null;
    if (confirmed && model) void act(async () => `Deleted ${(await query('deleteModel', { model })).deleted}.`);
  }
</script>

<DropTarget label="Drop .holdout files to import them" ondrop={(files) => act(() => importFiles(files))} />

<Screen title="Models">
  {#snippet toolbar()}
    <span class="muted truncate" role="status">{outcome.error ? '' : outcome.value}</span>
    <button class="button push" onclick={() => act(pickAndImport)}><FileUp size={14} /> Import models…</button>
  {/snippet}

  {#if outcome.error}<div><Notice tone="error">{outcome.error}</Notice></div>{/if}
  <Loaded remote={library.modelList} what="the models" retry={() => library.refresh()}>
    {#snippet children({ models, unreadable })}
      {#if models.length > 0}
        <ModelTable {models} onexport={(name) => act(() => exportModel(name))} ondelete={(name) => (doomed = name)} />
      {:else}
        <NoModels detail="Train an agent, or drop a .holdout file on this window." />
      {/if}
      <UnreadableList items={unreadable} />
    {/snippet}
  </Loaded>
</Screen>

{#if doomed}
  <Confirm
    title="Delete {doomed}?"
    detail="Its file is removed from the workspace for good. Export it first if you may want it again."
    action="Delete"
    onanswer={answerDeletion}
  />
{/if}

<style>
  div {
    padding: 12px 16px;
  }
</style>
