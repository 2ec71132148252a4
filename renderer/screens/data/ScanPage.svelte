<!-- @component A dataset's scan or its test of power, in place of the list of datasets. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import { type Examined, examination } from '../../state/scan.svelte';
  import PowerView from './PowerView.svelte';
  import ScanView from './ScanView.svelte';

  let { examined, onclose }: { examined: Examined; onclose: () => void } = $props();
</script>

<header class="row">
  <button
    class="button quiet"
    onclick={() => {
      onclose();
      examination.open(null);
    }}
  >
    <ArrowLeft size={14} /> Datasets
  </button>
  <h2 class="truncate">{examined.view === 'scan' ? 'Scan of' : 'Power on'} {examined.request.dataset}</h2>
  <span class="muted truncate">
    {examined.view === 'scan'
      ? 'Which inputs foretell the price, on training bars only'
      : 'How large an edge must be for a recipe to find it in these bars'}
  </span>
</header>
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section aria-label={examined.view === 'scan' ? 'Scan' : 'Power'} tabindex="0">
  <div class="stack">
    {#key examined}
      {#if examined.view === 'scan'}<ScanView request={examined.request} />{:else}<PowerView
          request={examined.request}
        />{/if}
    {/key}
  </div>
</section>

<style>
  header {
    flex: none;
    padding: 8px 16px 8px 8px;
    border-bottom: 1px solid var(--line);
  }
  section {
    flex: 1;
    overflow: auto;
  }
  div {
    max-width: 1280px;
    margin: auto;
    padding: 16px;
  }
  div :global(.card) {
    gap: 8px;
    padding: 12px 16px;
  }
  div :global(.answer) {
    font-size: 15px;
    overflow-wrap: anywhere;
  }
</style>
