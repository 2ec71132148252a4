<!-- @component The queue server of Settings, with its workers. Main keeps the address, and gives it back without the password. -->
<script lang="ts">
  import { describeWorkers } from '../../src/presentation/workers';
  import { query } from '../state/calls';
  import { changePreferences, preferences } from '../state/preferences.svelte';
  import { Remote } from '../state/remote.svelte';

  let typed = $state('');
  const status = new Remote<string>();

  const check = () =>
    status.load(async () => (preferences.queue ? describeWorkers(await query('listWorkers', { queue: '' })) : ''));
  void check();

  async function choose(queue: string | null): Promise<void> {
    await status.load(async () => {
      await changePreferences({ queue });
      typed = '';
      return '';
    });
    if (!status.error) await check();
  }
</script>

{#if preferences.queue}
  <div class="row">
    <input id="queue" readonly value={preferences.queue} />
    <button class="button" onclick={check}>Check</button>
    <button class="button" aria-label="Remove the queue" onclick={() => choose(null)}>Remove</button>
  </div>
{:else}
  <form class="row" onsubmit={(event) => (event.preventDefault(), choose(typed))}>
    <input
      id="queue"
      bind:value={typed}
      placeholder="redis://:PASSWORD@HOST:6379"
      spellcheck="false"
      autocomplete="off"
    />
    <button class="button" aria-label="Use this queue" disabled={!typed.trim()}>Use</button>
  </form>
{/if}
<p class={['small', status.error ? 'loss' : 'muted']} role="status">
  {#if status.error}
    {status.error}
  {:else if !preferences.queue}
    A Valkey or Redis server whose workers do the runs of studies. With none, this machine does them.
  {:else}
    {status.pending ? 'Asking the server…' : status.value}
  {/if}
</p>

<style>
  input {
    flex: 1;
    min-width: 0;
  }
  p {
    grid-column: 2;
    margin-top: -8px;
    overflow-wrap: anywhere;
  }
</style>
