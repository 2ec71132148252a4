<script lang="ts">
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark';
  import Settings from '@lucide/svelte/icons/settings';
  import { SCREEN_NAMES } from '../../src/contract/bridge';
  import logo from '../../assets/icon.svg';
  import { go, place } from '../state/place.svelte';
  import { shown } from './commands.svelte';
  import { SCREENS } from './screens';
</script>

<nav aria-label="Screens">
  <img src={logo} alt="Holdout" width="24" height="24" />
  {#each SCREEN_NAMES as name (name)}
    {const Icon = SCREENS[name].icon}
    <button aria-current={place.screen === name ? 'page' : undefined} onclick={() => go(name)}>
      <Icon size={18} strokeWidth={1.75} />
      {name}
    </button>
  {/each}
  <button class="last" title="The manual (F1)" onclick={() => (shown.dialog = 'manual')}>
    <CircleHelp size={18} strokeWidth={1.75} /> Help
  </button>
  <button onclick={() => (shown.dialog = 'settings')}>
    <Settings size={18} strokeWidth={1.75} /> Settings
  </button>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 2px;
    padding: 0 5px;
  }
  img {
    margin: 10px auto 12px;
  }
  button {
    display: grid;
    justify-items: center;
    gap: 3px;
    padding: 8px 0 6px;
    border-radius: var(--radius);
    color: var(--muted);
    font-size: 11px;
    font-weight: 500;
  }
  .last {
    margin-top: auto;
  }
  button:hover,
  button[aria-current] {
    color: var(--text);
  }
  button[aria-current] {
    background: var(--hover);
  }
</style>
