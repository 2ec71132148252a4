<!-- @component A basket's members, sorted by any column. -->
<script lang="ts" generics="Member extends { name: string }">
  import type { MemberColumn } from '../../../src/presentation/member-columns';
  import Badge from '../../controls/Badge.svelte';

  interface Props {
    members: Member[];
    columns: MemberColumn<Member>[];
    selected?: string;
    /** A word or two on what needs a look. */
    flagOf: (member: Member) => string | false;
    onselect: (symbol: string) => void;
  }
  let { members, columns, selected, flagOf, onselect }: Props = $props();

  let order = $state({ label: 'Symbol', descending: false });
  const sorted = $derived.by(() => {
    const { value } = columns.find(({ label }) => label === order.label) ?? columns[0];
    return members.toSorted((one, other) => {
      const [a, b] = [value(one), value(other)];
      // Empty cells come last either way.
      if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
      return (
        (order.descending ? -1 : 1) *
        (typeof a === 'number' ? a - Number(b) : a.localeCompare(String(b), 'en', { numeric: true }))
      );
    });
  });
</script>

<table class="small" aria-label="Members">
  <thead>
    <tr>
      {#each columns as { label, isFigure } (label)}
        {const direction = $derived(order.label !== label ? null : order.descending ? 'descending' : 'ascending')}
        <th class={{ figure: isFigure }} aria-sort={direction}>
          <button type="button" onclick={() => (order = { label, descending: direction === 'ascending' })}>
            {label}{#if direction}<span aria-hidden="true">{direction === 'ascending' ? ' ↑' : ' ↓'}</span>{/if}
          </button>
        </th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each sorted as member (member.name)}
      <tr aria-current={member.name === selected} onclick={() => onselect(member.name)}>
        <th scope="row">
          <span class="row">
            <button type="button"><strong>{member.name}</strong></button>
            {#if flagOf(member)}<Badge tone="warning">{flagOf(member)}</Badge>{/if}
          </span>
        </th>
        {#each columns.slice(1) as { label, isFigure, text } (label)}
          <td class={{ figure: isFigure }}>{text(member)}</td>
        {/each}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  th,
  td {
    padding: 3px 8px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  thead th {
    position: sticky;
    top: 0;
    background: var(--surface);
  }
  thead :is([aria-sort], button:hover) {
    color: var(--text);
  }
  tbody tr {
    cursor: pointer;
  }
  tr[aria-current='true'] {
    background: var(--hover);
    box-shadow: inset 2px 0 var(--accent);
  }
</style>
