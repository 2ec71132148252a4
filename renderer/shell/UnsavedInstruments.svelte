<!-- @component Changes to an instrument that were left unsaved, on whichever screen the user has gone to. -->
<script lang="ts">
  import { listed } from '../../src/presentation/format';
  import Notice from '../controls/Notice.svelte';
  import { type InstrumentEdit, instrumentEdits, TEXT_FIELDS, type TextKey } from '../state/instrument-edits.svelte';
  import { Remote } from '../state/remote.svelte';

  const CHOICES: Record<keyof InstrumentEdit['choices'], string> = {
    instrument: 'a preset',
    flatByClose: 'Flat by the close',
    side: 'Prices are',
    quotes: 'the spread',
    volume: 'Volume counts',
    confirmCosts: 'confirmed costs',
    simulated: 'Simulated prices',
  };

  const { inView, unsaved } = $derived(instrumentEdits);
  /** One at a time, and not the one whose form is in view. */
  const edit = $derived(unsaved.findLast((one) => one !== (inView && instrumentEdits.of(inView))));
  const saving = new Remote<unknown>();
  $effect(() => {
    void edit;
    saving.error = null;
  });

  const changesIn = ({ texts, choices }: InstrumentEdit): string[] => [
    ...Object.entries(texts).map(([key, text]) => `${TEXT_FIELDS[key as TextKey].label} ${text.trim() || 'none'}`),
    ...Object.keys(choices).map((key) => CHOICES[key as keyof typeof CHOICES]),
  ];
</script>

{#if edit}
  {const { subject } = $derived(edit)}
  <aside aria-label="Unsaved instrument">
    <Notice tone={saving.error ? 'error' : 'warning'}>
      Changes to <strong>{subject.symbol ? `${subject.symbol} in ` : ''}{subject.dataset}</strong> are not saved, so no
      result uses them: {listed(changesIn(edit), 4)}. {saving.error}
      {#snippet action()}
        <button class="link" disabled={saving.pending} onclick={() => saving.load(() => instrumentEdits.save(subject))}>
          Save
        </button>
        <button class="link" onclick={() => instrumentEdits.discard(subject)}>Discard</button>
      {/snippet}
    </Notice>
  </aside>
{/if}

<style>
  aside {
    padding: 6px 12px;
    border-top: 1px solid var(--line);
  }
</style>
