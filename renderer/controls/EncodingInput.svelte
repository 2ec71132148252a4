<!-- @component The encoding of a text file: one of the usual ones, or any other by its name. Empty leaves it to be detected. -->
<script lang="ts">
  import { ENCODINGS } from '../../src/contract/importing';

  let { value = $bindable(), found }: { value: string; found?: string } = $props();
  const id = $props.id();
</script>

<input
  {value}
  list={id}
  spellcheck="false"
  placeholder={found ? `Detected: ${found}` : 'Automatic'}
  onchange={(event) => (value = event.currentTarget.value.trim())}
/>
<datalist {id}>
  {#each ENCODINGS as name (name)}<option value={name}></option>{/each}
</datalist>
