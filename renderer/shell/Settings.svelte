<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';
  import Notice from '../controls/Notice.svelte';
  import ZoneSelect from '../controls/ZoneSelect.svelte';
  import { desktop } from '../state/calls';
  import { changePreferences, preferences } from '../state/preferences.svelte';
  import { Remote } from '../state/remote.svelte';
  import { about, shown } from './commands.svelte';
  import QueueField from './QueueField.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const saving = new Remote<void>();
  const change: typeof changePreferences = (values) => saving.load(() => changePreferences(values));
</script>

<Dialog title="Settings" width={540} {onclose}>
  <div class="fields">
    <label for="theme">Theme</label>
    <select id="theme" bind:value={() => preferences.theme, (theme) => change({ theme })}>
      <option value="system">As the system</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>

    <label for="zone">Time zone</label>
    <ZoneSelect id="zone" bind:value={() => preferences.zone, (zone) => change({ zone })} />
    <p class="muted small">How backtests and models show times. It changes no result.</p>

    {#await about then machine}
      <label for="threads">Threads</label>
      <select
        id="threads"
        bind:value={
          () => (preferences.threads && preferences.threads < machine.threads ? preferences.threads : null),
          (threads) => change({ threads })
        }
      >
        <option value={null}>All {machine.threads}</option>
        {#each { length: machine.threads - 1 }, index (index)}<option value={index + 1}>{index + 1}</option>{/each}
      </select>
      <p class="muted small">What all runs share between them. A run that has begun keeps its own.</p>
    {/await}

    <label for="queue">Queue</label>
    <QueueField />

    <span>Workspace</span>
    <div class="row">
      <span>{preferences.workspace}</span>
      <button
        class="button push"
        aria-label="Change the workspace"
        onclick={() => saving.load(() => desktop('chooseWorkspace', {}))}
      >
        Change…
      </button>
    </div>
    <p class="muted small">The folder of datasets and models, for the command line too. Changing it moves nothing.</p>
  </div>
  {#if saving.error}<Notice tone="error">{saving.error}</Notice>{/if}
  <p><button class="link" onclick={() => (shown.dialog = 'about')}>About Holdout</button></p>
</Dialog>

<style>
  .fields {
    display: grid;
    grid-template-columns: 90px minmax(0, 1fr);
    align-items: center;
    gap: 12px 8px;
    margin-top: 4px;
  }
  .fields p {
    grid-column: 2;
    margin-top: -8px;
  }
</style>
