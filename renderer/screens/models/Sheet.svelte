<!-- @component The frame of the right-hand pane: a heading with actions, over sections that scroll. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { label, heading, children }: { label: string; heading: Snippet; children: Snippet } = $props();
</script>

<section aria-label={label}>
  <div class="row heading">{@render heading()}</div>
  <div class="sections">{@render children()}</div>
</section>

<style>
  section {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    height: 100%;
  }
  .heading {
    flex-wrap: wrap;
    padding: 11px 16px;
    border-bottom: 1px solid var(--line);
  }
  .sections {
    overflow: auto;
    overflow-wrap: anywhere;
  }
  .sections :global {
    > section {
      display: flex;
      flex-direction: column;
      gap: 8px;
      padding: 12px 16px 14px;
    }
    > section + section {
      border-top: 1px solid var(--line);
    }
    :is(th, td) {
      padding: 3px 0 3px 12px;
    }
    tr > :first-child {
      padding-left: 0;
    }
    dl {
      display: grid;
      grid-template-columns: 120px minmax(0, 1fr);
      gap: 3px 8px;
    }
    dt {
      color: var(--muted);
    }
  }
</style>
