<script lang="ts">
  import { Tooltip } from 'bits-ui';
  import Empty from '../controls/Empty.svelte';
  import { place } from '../state/place.svelte';
  import Rail from './Rail.svelte';
  import { SCREENS } from './screens';
  import StatusBar from './StatusBar.svelte';

  const View = $derived(SCREENS[place.screen].view);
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
    </main>
    <StatusBar />
  </div>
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
