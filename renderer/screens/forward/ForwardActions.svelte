<script lang="ts">
  import type { ForwardTest } from '../../../src/contract/forward';
  import { formatInterval } from '../../../src/contract/time';
  import Dialog from '../../controls/Dialog.svelte';
  import Notice from '../../controls/Notice.svelte';
  import { desktop, query } from '../../state/calls';
  import { forward } from '../../state/forward.svelte';
  import { Remote } from '../../state/remote.svelte';
  import FollowingFields from './FollowingFields.svelte';

  let { test, ondelete }: { test: ForwardTest; ondelete: () => void } = $props();
  const { name } = $derived(test);

  const acting = new Remote<void>();
  const act = (work: () => Promise<unknown>) => acting.load(() => work().then(forward.refresh));

  let form = $state<{ refitEvery: string; webhook: string } | null>(null);
  const open = () =>
    (form = { refitEvery: test.refitEvery === null ? '' : formatInterval(test.refitEvery), webhook: '' });

  function save(event: SubmitEvent, { refitEvery, webhook }: NonNullable<typeof form>): void {
    event.preventDefault();
    const change = { refitEvery: refitEvery.trim() || 'never', webhook: webhook.trim() || undefined };
    void act(() => query('editForward', { name, ...change }).then(() => (form = null)));
  }

  function close(): void {
    form = acting.error = null;
  }

  async function exportJournal(): Promise<void> {
    const kinds = [{ name: 'CSV', extensions: ['csv'] }];
    const file = await desktop('pickDestination', {
      title: 'Export the journal',
      kinds,
      fileName: `${name}-journal.csv`,
    });
    if (file) await act(() => query('exportForwardJournal', { name, file }));
  }
</script>

<span class="row push">
  <button class="button quiet" onclick={open}>Settings…</button>
  <button class="button quiet" onclick={exportJournal}>Export journal…</button>
  {#if test.stoppedAt}
    <button class="button quiet" onclick={ondelete}>Delete…</button>
  {/if}
  {#if test.stoppedAt || test.isForeign}
    <button class="button" onclick={() => act(() => query('resumeForward', { name }))}>Resume</button>
  {/if}
  {#if !test.stoppedAt}
    <button class="button" onclick={() => act(() => query('stopForward', { name }))}>Stop</button>
  {/if}
</span>

{#if form}
  {const fields = $derived(form)}
  <Dialog title="Settings of {name}" onclose={close}>
    <form class="stack" onsubmit={(event) => save(event, fields)}>
      <FollowingFields bind:form learns={test.source.kind !== 'rule'} hasWebhook={test.hasWebhook} />
      {#if acting.error}<Notice tone="error">{acting.error}</Notice>{/if}
      <div class="row push">
        {#if test.hasWebhook}
          <button
            type="button"
            class="button"
            onclick={() => act(() => query('editForward', { name, webhook: 'none' }))}
          >
            Remove the webhook
          </button>
        {/if}
        <button class="button primary" disabled={acting.pending}>Save</button>
      </div>
    </form>
  </Dialog>
{:else if acting.error}
  <Dialog title="That did not work" onclose={close}><Notice tone="error">{acting.error}</Notice></Dialog>
{/if}
