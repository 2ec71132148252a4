<!-- @component What is wrong with a formula, where, and a button that puts in what may have been meant. -->
<script lang="ts">
  import type { FormulaCheck } from '../state/formulas.svelte';

  /** Characters shown on each side of the mistake. */
  const CONTEXT = 16;

  interface Props {
    id: string;
    formula: string;
    mistake: NonNullable<FormulaCheck['mistake']>;
    onmend: (formula: string) => void;
  }
  let { id, formula, mistake, onmend }: Props = $props();

  const { message, position, length, nearest } = $derived(mistake);
  const [before, after] = $derived([formula.slice(0, position), formula.slice(position + length)]);
  const shown = $derived({
    before: before.length > CONTEXT ? `…${before.slice(-CONTEXT)}` : before,
    wrong: formula.slice(position, position + Math.min(length, 2 * CONTEXT)) || '␣',
    after: after.length > CONTEXT ? `${after.slice(0, CONTEXT)}…` : after,
  });
</script>

<div {id} class="small" role="status">
  <p class="formula muted">{shown.before}<mark>{shown.wrong}</mark>{shown.after}</p>
  <p>
    <span class="loss">{message}</span>
    {#if nearest}
      <!-- The field keeps the focus, so that leaving it does not move this button before it is pressed. -->
      <button
        type="button"
        class="link"
        onpointerdown={(event) => event.preventDefault()}
        onclick={() => onmend(before + nearest + after)}
      >
        Use {nearest}
      </button>
    {/if}
  </p>
</div>

<style>
  div {
    grid-column: 1 / -1;
    padding: 2px 0 4px 10px;
    overflow-wrap: anywhere;
  }
  .formula {
    white-space: pre-wrap;
  }
  mark {
    background: none;
    color: var(--text);
    font-weight: 600;
    text-decoration: underline wavy var(--loss);
    text-underline-offset: 2px;
  }
</style>
