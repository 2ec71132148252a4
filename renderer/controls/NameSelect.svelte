<!-- @component Chooses a stored item. A plain list would cut off the end of a long name, where related ones differ. -->
<script lang="ts">
  import type { HTMLSelectAttributes } from 'svelte/elements';
  import Name from './Name.svelte';

  interface Props extends Pick<HTMLSelectAttributes, 'aria-label' | 'disabled'> {
    value: string;
    items: (string | { name: string })[];
    /** The words for the value "", if it has a meaning. */
    blank?: string;
    /** The blank names something that is not in the list, and cannot be chosen. */
    isBlankFixed?: boolean;
  }
  let { value = $bindable(), items, blank, isBlankFixed, ...attributes }: Props = $props();
  const names = $derived(items.map((item) => (typeof item === 'string' ? item : item.name)));
  const name = $derived(value || (isBlankFixed && blank) || '');
</script>

<span class="name-select" title={value || blank}>
  <select class={{ isCovered: name }} bind:value {...attributes}>
    {#if blank}<option value="" disabled={isBlankFixed}>{blank}</option>{/if}
    {#each names as one (one)}<option value={one}>{one}</option>{/each}
  </select>
  <span class="chosen" aria-hidden="true"><Name {name} /></span>
</span>

<style>
  .name-select {
    position: relative;
    display: grid;
    min-width: 0;
  }
  select {
    field-sizing: content;
  }
  /* Not `color`, which the arrow and the open list take. */
  .isCovered {
    -webkit-text-fill-color: transparent;
  }
  option {
    -webkit-text-fill-color: currentColor;
  }
  .chosen {
    position: absolute;
    inset: 0 22px 0 10px;
    display: grid;
    align-items: center;
    pointer-events: none;
  }
</style>
