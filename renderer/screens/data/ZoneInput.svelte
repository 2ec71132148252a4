<!-- @component A zone that takes effect as it is typed. It may be left empty. -->
<script lang="ts">
  import { readZone } from '../../../src/contract/entries/zones';
  import LiveEntry from '../../controls/LiveEntry.svelte';
  import ZoneList from './ZoneList.svelte';

  let { value = $bindable(), placeholder }: { value: string; placeholder?: string } = $props();
  const id = $props.id();
</script>

<LiveEntry
  bind:value
  text={value.replace(/^[+-]/, 'UTC$&')}
  read={(text) => text.trim() && readZone(text)}
  list={id}
  {placeholder}
/>
<ZoneList {id} />
