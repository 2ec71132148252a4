<script lang="ts">
  import logo from '../../assets/icon.svg';
  import Dialog from '../controls/Dialog.svelte';
  import Notice from '../controls/Notice.svelte';
  import { desktop, query } from '../state/calls';
  import { about } from './commands.svelte';

  let { onclose }: { onclose: () => void } = $props();
</script>

<Dialog title="About Holdout" width={680} {onclose}>
  <div class="row">
    <img src={logo} alt="" width="36" height="36" />
    {#await about then { version, electron }}
      <p>Holdout {version}, under the MIT licence<br /><span class="muted">Electron {electron}</span></p>
    {/await}
  </div>
  {#await query('describeBackend', {}) then { backend }}
    <p class="muted">Training runs on {backend}.</p>
  {:catch { message }}
    <Notice tone="error">{message}</Notice>
  {/await}
  <p>A research tool. It places no orders, and a backtest promises nothing about the future.</p>
  <p>
    TradingView Lightweight Charts™. Copyright © 2025 TradingView, Inc.
    <a href="https://www.tradingview.com/" target="_blank" rel="noreferrer">https://www.tradingview.com/</a>
  </p>
  {#await desktop('readLicences', {}) then licences}
    <textarea class="small" aria-label="Third-party licences" readonly value={licences}></textarea>
  {:catch { message }}
    <Notice tone="error">The third-party licences could not be read. {message}</Notice>
  {/await}
</Dialog>

<style>
  .row {
    gap: 12px;
  }
  textarea {
    height: 320px;
    font-family: monospace;
    field-sizing: fixed;
  }
</style>
