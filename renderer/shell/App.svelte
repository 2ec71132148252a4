<script lang="ts">
  import { Tooltip } from 'bits-ui';
  import { onMount } from 'svelte';
  import Empty from '../controls/Empty.svelte';
  import { place } from '../state/place.svelte';
  import About from './About.svelte';
  import { obeyCommands, shown } from './commands.svelte';
  import Rail from './Rail.svelte';
  import { manualForScreen, SCREENS } from './screens';
  import Settings from './Settings.svelte';
  import StatusBar from './StatusBar.svelte';
  import UnsavedInstruments from './UnsavedInstruments.svelte';

  const View = $derived(SCREENS[place.screen].view);
  onMount(obeyCommands);
</script>

<Tooltip.Provider delayDuration={250}>
  <div class="app">
    <Rail />
    <main>
      {#key place.screen}
        <svelte:boundary onerror={(error) => reportError(error)}>
          <View />
          {#snippet failed(error, reset)}
            <Empty title="This screen met an unexpected error" detail={String(error)}>
              <button class="button" onclick={reset}>Try again</button>
            </Empty>
          {/snippet}
        </svelte:boundary>
      {/key}
      <UnsavedInstruments />
    </main>
    <StatusBar />
  </div>
  {#if shown.dialog === 'settings'}
    <Settings onclose={() => (shown.dialog = null)} />
  {:else if shown.dialog === 'about'}
    <About onclose={() => (shown.dialog = null)} />
  {:else if shown.dialog === 'manual'}
    {#await import('../help/Manual.svelte') then { default: Manual }}
      <Manual first={manualForScreen()} onclose={() => (shown.dialog = null)} />
    {/await}
  {/if}
</Tooltip.Provider>

<style>
  .app {
    display: grid;
    grid-template: minmax(0, 1fr) 28px / 68px minmax(0, 1fr);
    height: 100%;
  }
  main {
    position: relative;
    display: flex;
    flex-direction: column;
    border: solid var(--line);
    border-width: 0 0 1px 1px;
    background: var(--surface);
  }
</style>
