<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import Info from '@lucide/svelte/icons/info';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';

  const ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };

  let { tone, children, action }: { tone: keyof typeof ICONS; children: Snippet; action?: Snippet } = $props();
  const Icon = $derived(ICONS[tone]);
</script>

<div class="notice {tone}" role={tone === 'error' ? 'alert' : 'note'}>
  <Icon size={15} />
  <p>{@render children()}</p>
  {@render action?.()}
</div>

<style>
  .notice {
    --tone: var(--accent);
    display: flex;
    align-items: start;
    gap: 8px;
    padding: 7px 10px;
    border: 1px solid color-mix(in srgb, var(--tone) 28%, transparent);
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--tone) 8%, transparent);
    font-size: 12px;
  }
  .error {
    --tone: var(--loss);
  }
  .warning {
    --tone: var(--warning);
  }
  .notice > :global(svg) {
    margin-top: 1px;
    color: var(--tone);
  }
  p {
    flex: 1;
    overflow-wrap: anywhere;
  }
</style>
