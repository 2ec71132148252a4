<!-- @component A field that takes effect as it is typed. A refused entry puts back the value from before it, not a half of itself. -->
<script lang="ts" generics="Value">
  import { refusalOf } from '../state/entries';
  import Entry, { type EntryProps } from './Entry.svelte';

  interface Props extends EntryProps {
    value: Value;
    /** What the field shows while nothing is being typed. */
    text: string;
    read: (text: string) => Value;
  }
  let { value = $bindable(), text, read, ...rest }: Props = $props();

  let entry = $state.raw<{ typed: string; before: Value }>();

  function settle(hasEnded: boolean): void {
    if (!entry) return;
    const { typed, before } = entry;
    const isRefused = refusalOf(() => read(typed)) !== null;
    value = isRefused ? before : read(typed);
    if (hasEnded && !isRefused) entry = undefined;
  }
</script>

<Entry
  {...rest}
  bind:text={() => entry?.typed ?? text, (typed) => (entry = { typed, before: entry ? entry.before : value })}
  read={(typed) => entry && read(typed)}
  onsettle={settle}
/>
