<script lang="ts" module>
  export interface MenuItem {
    label: string;
    /** Said under it. */
    detail?: string;
    run: () => void;
    /** Why it cannot be done now. */
    refusal?: string | null;
  }
</script>

<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { DropdownMenu } from 'bits-ui';

  /** `look` is the button's classes. */
  let { label, items, look = 'button' }: { label: string; items: MenuItem[]; look?: string } = $props();
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger type="button" class={look}>{label} <ChevronDown size={13} /></DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content class="floating menu" align="end" sideOffset={4} preventScroll={false}>
      {#each items as { label, detail, run, refusal } (label)}
        <DropdownMenu.Item disabled={Boolean(refusal)} onSelect={run}>
          {label}
          {#if refusal ?? detail}<p class="muted small">{refusal ?? detail}</p>{/if}
        </DropdownMenu.Item>
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  :global {
    .menu {
      min-width: 190px;
      max-width: 300px;
      max-height: var(--bits-dropdown-menu-content-available-height);
      padding: 4px;
      overflow: auto;
      outline: none;
    }
    .menu [role='menuitem'] {
      padding: 5px 9px;
      border-radius: 4px;
      cursor: pointer;
    }
    .menu [data-highlighted] {
      background: var(--hover);
    }
    .menu [role='menuitem'][data-disabled] {
      color: var(--muted);
      cursor: default;
    }
  }
</style>
