<!-- @component A line to type a formula in. It completes names, and says how the function under the cursor is written. -->
<script lang="ts">
  import { tick } from 'svelte';
  import type { FormulaTerm } from '../../src/contract/formulas';
  import { callAt, type Choice, choicesAt, goesOn } from './completion';

  interface Props {
    value: string;
    label: string;
    terms: FormulaTerm[];
    placeholder?: string;
    /** The id of what says its mistake, while it has one. */
    mistakeId?: string;
    /** It is being typed and plainly goes on, so it is too soon to call it wrong. */
    isUnfinished?: boolean;
    /** Enter was pressed, and chose nothing. */
    onenter?: () => void;
    onleave?: () => void;
  }
  let {
    value = $bindable(),
    isUnfinished = $bindable(),
    label,
    terms,
    placeholder,
    mistakeId,
    onenter,
    onleave,
  }: Props = $props();

  const id = $props.id();
  let input: HTMLInputElement;
  let cursor = $state(0);
  /** Typing offers what fits the word, and the down arrow offers even where there is no word. */
  let offer = $state<'none' | 'typed' | 'asked'>('none');
  let hasFocus = $state(false);
  let isTyping = $state(false);
  let active = $state(0);

  const choices = $derived(offer === 'none' ? [] : choicesAt(value, cursor, terms, offer === 'asked'));
  const call = $derived(hasFocus && choices.length === 0 && !mistakeId ? callAt(value, cursor, terms) : undefined);
  $effect(() => {
    isUnfinished = choices.length > 0 || (isTyping && goesOn(value));
  });

  export const focus = (): void => input.focus();

  function follow(): void {
    if (input.selectionStart !== cursor) [cursor, offer] = [input.selectionStart ?? 0, 'none'];
  }

  async function accept(choice: Choice): Promise<void> {
    // An open quote is followed by a name of its own.
    [value, cursor, offer, active] = [
      choice.text,
      choice.cursor,
      /\("$/.test(choice.text.slice(0, choice.cursor)) ? 'typed' : 'none',
      0,
    ];
    await tick();
    input.setSelectionRange(choice.cursor, choice.cursor);
  }

  /** Returns whether the key was used. */
  function press({ key, shiftKey }: KeyboardEvent): boolean {
    const choice = choices.at(active);
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (choice && step) active = (active + step + choices.length) % choices.length;
    else if (key === 'ArrowDown') [offer, active] = ['asked', 0];
    else if (choice && key === 'Escape') offer = 'none';
    else if (choice && choice.text !== value && (key === 'Enter' || (key === 'Tab' && !shiftKey))) void accept(choice);
    else if (key === 'Enter') {
      [offer, isTyping] = ['none', false];
      onenter?.();
    } else return false;
    return true;
  }
</script>

<!-- Keys are taken on their way down, before a flyout can close on Escape. -->
<input
  bind:this={input}
  bind:value={
    () => value,
    (text) => {
      [value, cursor, offer, active, isTyping] = [text, input.selectionStart ?? 0, 'typed', 0, true];
    }
  }
  class="formula"
  role="combobox"
  aria-label={label}
  aria-autocomplete="list"
  aria-expanded={choices.length > 0}
  aria-controls={choices.length > 0 ? id : undefined}
  aria-activedescendant={choices.length > 0 ? `${id}-${active}` : undefined}
  aria-invalid={mistakeId !== undefined}
  aria-describedby={mistakeId}
  title={value}
  {placeholder}
  spellcheck="false"
  autocomplete="off"
  style:anchor-name="--{id}"
  onkeydowncapture={(event) => {
    if (event.isComposing || !press(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }}
  onkeyup={follow}
  onclick={follow}
  onfocus={() => (hasFocus = true)}
  onblur={() => {
    [hasFocus, isTyping, offer] = [false, false, 'none'];
    onleave?.();
  }}
/>
{#if choices.length > 0}
  <div
    {id}
    class="floating choices small"
    role="listbox"
    aria-label="Completions"
    tabindex="-1"
    popover="manual"
    style:position-anchor="--{id}"
    onpointerdown={(event) => event.preventDefault()}
    {@attach (list) => list.showPopover()}
  >
    {#each choices as choice, index (index)}
      <!-- svelte-ignore a11y_click_events_have_key_events -->
      <div
        id="{id}-{index}"
        role="option"
        tabindex="-1"
        aria-selected={index === active}
        onclick={() => accept(choice)}
        {@attach (option) => (index === active ? option.scrollIntoView({ block: 'nearest' }) : undefined)}
      >
        <span class="formula">{choice.term.kind === 'dataset' ? choice.term.name : choice.term.usage}</span>
        <span class={['muted', index !== active && 'truncate']}>{choice.term.help}</span>
      </div>
    {/each}
  </div>
{:else if call}
  <p class="floating usage small" popover="manual" style:position-anchor="--{id}" {@attach (tip) => tip.showPopover()}>
    <span class="formula">{call.usage}</span>
    <span class="muted">{call.help}</span>
  </p>
{/if}

<style>
  input {
    text-overflow: ellipsis;
  }
  input::placeholder {
    font-family: var(--font);
  }
  [popover] {
    inset: auto;
    margin: 3px 0;
    color: inherit;
    position-try-fallbacks:
      flip-block,
      flip-inline,
      flip-block flip-inline;
  }
  .choices {
    width: 460px;
    max-height: 212px;
    padding: 4px;
    position-area: bottom span-right;
  }
  [role='option'] {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    align-items: baseline;
    gap: 12px;
    padding: 3px 6px;
    border-radius: 4px;
    cursor: pointer;
  }
  [role='option'] .muted {
    text-align: right;
  }
  [role='option']:hover,
  [aria-selected='true'] {
    background: var(--hover);
  }
  [aria-selected='true'] {
    box-shadow: inset 2px 0 var(--accent);
  }
  .usage {
    max-width: 420px;
    padding: 3px 9px;
    pointer-events: none;
    position-area: bottom span-right;
  }
  .usage .formula {
    margin-right: 6px;
  }
</style>
