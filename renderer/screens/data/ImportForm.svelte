<script lang="ts">
  import Notice from '../../controls/Notice.svelte';
  import { fileNameOf, freeName } from '../../format';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { Remote } from '../../state/remote.svelte';

  let { files, onclose }: { files: string[]; onclose: () => void } = $props();

  function suggestName(): string {
    const taken = library.datasets.map(({ name }) => name);
    return freeName(fileNameOf(files[0]).replace(/\..*/, ''), taken);
  }

  let name = $state(suggestName());
  const submission = new Remote<void>();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void submission.load(() => jobs.start('importDataset', { files, name }).then(onclose));
  }
</script>

<form class="card stack" aria-label="Import" onsubmit={submit}>
  <h2>Import {files.map(fileNameOf).join(', ')}</h2>
  <div class="row">
    <label class="row">Name <input bind:value={name} size="40" /></label>
    <button class="button primary" disabled={submission.pending}>Import</button>
    <button class="button" type="button" onclick={onclose}>Cancel</button>
  </div>
  {#if submission.error}<Notice tone="error">{submission.error}</Notice>{/if}
</form>

<style>
  form {
    margin: 16px;
  }
</style>
