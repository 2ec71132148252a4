<!-- @component The search of a screen's table, and how many rows it has found. Ctrl+F goes to it. -->
<script lang="ts">
  import { counted, grouped } from '../../src/presentation/format';

  interface Props {
    search: string;
    /** What it looks in. */
    placeholder: string;
    found: number;
    total: number;
    noun: [one: string, many?: string];
  }
  let { search = $bindable(), placeholder, found, total, noun }: Props = $props();
  let box = $state<HTMLInputElement>();

  function findOnShortcut(event: KeyboardEvent): void {
    if (event.key === 'f' && (event.ctrlKey || event.metaKey) && !document.querySelector('[role="dialog"]'))
      box?.select();
  }
</script>

<svelte:window onkeydown={findOnShortcut} />

{#if total > 0}
  <input type="search" aria-label="Search" {placeholder} bind:value={search} bind:this={box} />
  <span class="muted small figure">{search && `${grouped(found)} of `}{counted(total, ...noun)}</span>
{/if}

<style>
  input {
    flex: 0 1 240px;
  }
</style>
