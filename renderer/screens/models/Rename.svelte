<script lang="ts">
  import Dialog from '../../controls/Dialog.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { query } from '../../state/calls';
  import { Remote } from '../../state/remote.svelte';
  import { present } from './actions.svelte';

  let { model, onclose }: { model: string; onclose: () => void } = $props();

  let name = $derived(model);
  const renaming = new Remote<void>();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void renaming.load(async () => {
      const renamed = await query('renameModel', { model, name: name.trim() });
      onclose();
      await present(renamed.name);
    });
  }
</script>

<Dialog title="Rename the model" width={420} {onclose}>
  <form class="stack" onsubmit={submit}>
    <input aria-label="Name" bind:value={name} onfocus={(event) => event.currentTarget.select()} />
    {#if renaming.error}<Notice tone="error">{renaming.error}</Notice>{/if}
    <button class="button primary push" disabled={renaming.pending}>Rename</button>
  </form>
</Dialog>
