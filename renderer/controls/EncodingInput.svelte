<!-- @component The encoding of a text file: one of the usual ones, or any other by its name. Empty leaves it to be detected. -->
<script lang="ts">
  import { ENCODINGS } from '../../src/contract/importing';
  import { trimmed } from '../state/entries';
  import LiveEntry from './LiveEntry.svelte';

  let { value = $bindable(), found }: { value: string; found?: string } = $props();
  const id = $props.id();
</script>

<LiveEntry bind:value text={value} read={trimmed} list={id} placeholder={found ? `Detected: ${found}` : 'Automatic'} />
<datalist {id}>
  {#each ENCODINGS as name (name)}<option value={name}></option>{/each}
</datalist>
