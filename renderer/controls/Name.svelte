<!-- @component A name that loses its middle where room is short, since related names differ at their ends. -->
<script lang="ts">
  const ENDING_LETTERS = 12;

  let { name }: { name: string } = $props();
  const letters = $derived(Array.from(name));
  const cut = $derived(letters.length > 2 * ENDING_LETTERS ? letters.length - ENDING_LETTERS : letters.length);
</script>

<span class="name" title={name}><span>{letters.slice(0, cut).join('')}</span>{letters.slice(cut).join('')}</span>

<style>
  span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: pre;
  }
  .name {
    display: flex;
  }
</style>
