<!-- @component What a file of positions or funding rates may need to be told. -->
<script lang="ts">
  import type { DateOrder, ValueFlags } from '../../src/contract/importing';
  import { DATE_ORDER_LABELS } from '../../src/presentation/labels';
  import EncodingInput from './EncodingInput.svelte';

  let { flags = $bindable() }: { flags: ValueFlags } = $props();
</script>

<details>
  <summary class="muted">Symbol, date order and encoding</summary>
  <label>
    Symbol
    <input
      placeholder="If the file holds several"
      bind:value={() => flags.symbol ?? '', (text) => (flags.symbol = text || undefined)}
    />
  </label>
  <label>
    Date order
    <select bind:value={() => flags.dateOrder ?? '', (order) => (flags.dateOrder = (order as DateOrder) || undefined)}>
      <option value="">Automatic</option>
      {#each Object.entries(DATE_ORDER_LABELS) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
  </label>
  <label>
    Encoding
    <EncodingInput bind:value={() => flags.encoding ?? '', (name) => (flags.encoding = name || undefined)} />
  </label>
</details>

<style>
  summary {
    cursor: pointer;
  }
  label {
    display: grid;
    gap: 4px;
    margin-top: 8px;
  }
</style>
