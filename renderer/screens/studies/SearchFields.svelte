<!-- @component Which settings and agents a study searches, and how. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { tick } from 'svelte';
  import { catalogue } from '../../state/catalogue.svelte';
  import { itemsOf, whole } from '../../../src/contract/setting-fields';
  import { SETTING_GROUPS } from '../../../src/contract/settings';
  import Entry from '../../controls/Entry.svelte';
  import Hint from '../../controls/Hint.svelte';
  import { draft, valueOf, type Axis, search } from '../../state/draft.svelte';
  import { readField } from '../../state/entries';
  import { isSearched, searchableKeys, studyPresets } from './search.svelte';

  const AGENTS = { label: 'Agents', help: 'The presets to compare.' };

  /** The setting takes an empty one for the whole grid, which the method here has ruled out. */
  const SAMPLES = whole(1, 1000);

  let section: HTMLElement;

  function choicesOf(key: Axis['key']): readonly string[] | null {
    if (key === 'preset') return studyPresets();
    const setting = catalogue.setting(key);
    return setting.control === 'choice' ? setting.choices : null;
  }

  function adviceOn(key: Axis['key']): string {
    if (key === 'preset' || choicesOf(key)) return '';
    const { control, expects } = catalogue.setting(key);
    return ` Each value must be ${expects}.${control === 'text' ? ' Values with commas go in a JSON array.' : ''}`;
  }

  /** It starts from the value that the setting has now. */
  async function add(menu: HTMLSelectElement): Promise<void> {
    const key = menu.value as Axis['key'];
    menu.value = '';
    const entry = draft.entries[key as keyof typeof draft.entries];
    const now =
      key === 'preset'
        ? draft.preset
        : entry !== undefined
          ? valueOf(key, entry)
          : catalogue.presetValue(draft.preset, key);
    const text = String(now ?? '');
    search.axes.push({ key, values: text.includes(',') ? JSON.stringify([text]) : text });
    await tick();
    [...section.querySelectorAll('.axis')].at(-1)?.querySelector('input')?.focus();
  }

  /** On a closed list an arrow key would choose, and so add, the first entry. */
  function openByArrow(event: KeyboardEvent & { currentTarget: HTMLSelectElement }): void {
    if (!event.key.startsWith('Arrow')) return;
    event.preventDefault();
    event.currentTarget.showPicker();
  }

  function toggle(axis: Axis, choice: string, wanted: boolean): void {
    const others = itemsOf(axis.values).filter((item) => item !== choice);
    axis.values = (wanted ? [...others, choice] : others).join(',');
  }
</script>

<section aria-label="Search" bind:this={section}>
  <h2 class="muted small">Search</h2>
  {#each search.axes as axis, index (axis.key)}
    {const { label, help } = $derived(axis.key === 'preset' ? AGENTS : catalogue.setting(axis.key))}
    {const choices = $derived(choicesOf(axis.key))}
    <div class="axis">
      <Hint text="{help}{adviceOn(axis.key)} Key: {axis.key}.">{label}</Hint>
      {#if choices}
        <div class="choices small" role="group" aria-label="Values of {label}">
          {#each choices as choice (choice)}
            <label class="row">
              <input
                type="checkbox"
                bind:checked={() => itemsOf(axis.values).includes(choice), (wanted) => toggle(axis, choice, wanted)}
              />{choice}
            </label>
          {/each}
        </div>
      {:else}
        <input class="figure" aria-label="Values of {label}" bind:value={axis.values} />
      {/if}
      <button
        type="button"
        class="button quiet"
        aria-label="Do not search {label}"
        onclick={() => search.axes.splice(index, 1)}
      >
        <X size={14} />
      </button>
    </div>
  {/each}

  <select aria-label="Add to the search" onkeydown={openByArrow} onchange={({ currentTarget }) => add(currentTarget)}>
    <option value="">Add a setting, or agents…</option>
    {#if !isSearched('preset')}<option value="preset">{AGENTS.label}</option>{/if}
    {#each Object.entries(SETTING_GROUPS) as [group, title] (group)}
      {const keys = $derived(searchableKeys().filter((key) => catalogue.setting(key).group === group))}
      {#if keys.length > 0}
        <optgroup label={title}>
          {#each keys as key (key)}<option value={key}>{catalogue.setting(key).label}</option>{/each}
        </optgroup>
      {/if}
    {/each}
  </select>

  {#if search.axes.length > 0}
    <label>
      Method
      <select bind:value={search.atRandom}>
        <option value={false}>Grid: every combination</option>
        <option value={true}>At random</option>
      </select>
    </label>
    {#if search.atRandom}
      <label>
        Samples <Entry class="figure" isQuiet read={(text) => readField(SAMPLES, text)} bind:text={search.samples} />
      </label>
    {/if}
    <p class="muted small">
      List values with commas{search.atRandom ? ', or give a range, as in 0.001..0.03' : ', as in 16, 32, 64'}. Each
      fold chooses on its own validation range.
    </p>
  {/if}
</section>

<style>
  .axis {
    display: grid;
    grid-template-columns: var(--label-width) minmax(0, 1fr) auto;
    align-items: center;
    gap: 8px;
  }
  label > :global(.refusal) {
    grid-column: 2;
  }
  .choices {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(96px, 1fr));
  }
  .choices label {
    gap: 5px;
    height: 24px;
    white-space: nowrap;
  }
  .choices input {
    margin: 0;
  }
</style>
