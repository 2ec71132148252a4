<!-- @component A table of worded cells, each of which may have a line of help. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Cell, Panel } from '../../src/presentation/panels';
  import Hint from './Hint.svelte';

  interface Props {
    label: string;
    table: NonNullable<Panel['table']>;
    /** Ends each row, given its index. */
    actions?: Snippet<[number]>;
  }
  let { label, table, actions }: Props = $props();
</script>

{#snippet content({ text, help }: Cell)}
  {#if help}<Hint text={help}>{text}</Hint>{:else}{text}{/if}
{/snippet}

<table aria-label={label}>
  <thead>
    <tr>
      {#each table.headings as heading, column (column)}
        <th class={{ figure: column >= table.words }}>{@render content(heading)}</th>
      {/each}
      {#if actions}<th class="figure">Try it</th>{/if}
    </tr>
  </thead>
  <tbody>
    {#each table.rows as [name, ...cells], row (row)}
      <tr>
        <th scope="row">{@render content(name)}</th>
        {#each cells as cell, column (column)}
          <td class={[cell.tone, { figure: column + 1 >= table.words }]}>{@render content(cell)}</td>
        {/each}
        {#if actions}<td class="figure">{@render actions(row)}</td>{/if}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  th,
  td {
    padding: 4px 0 4px 12px;
  }
  td.muted {
    white-space: normal;
  }
  tr > :first-child {
    padding-left: 0;
  }
  tbody tr:last-child > * {
    border: 0;
  }
  /* Long headings and phrases must not push the last columns out of sight. */
  @container (width < 800px) {
    th,
    td {
      white-space: normal;
    }
  }
</style>
