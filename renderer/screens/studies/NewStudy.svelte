<!-- @component The form of a new study, beside what it would run. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { untrack } from 'svelte';
  import { nextFreeName } from '../../../src/contract/names';
  import type { Dataset } from '../../../src/contract/datasets';
  import type { Output } from '../../../src/contract/operations';
  import { catalogue } from '../../state/catalogue.svelte';
  import { type SettingKey } from '../../../src/contract/settings';
  import { describeDataset } from '../../../src/presentation/datasets';
  import AdvancedFields from '../../controls/AdvancedFields.svelte';
  import CostFields from '../../controls/CostFields.svelte';
  import EntriesAside from '../../controls/EntriesAside.svelte';
  import InputList from '../../controls/InputList.svelte';
  import NameSelect from '../../controls/NameSelect.svelte';
  import Notice from '../../controls/Notice.svelte';
  import PortfolioFields from '../../controls/PortfolioFields.svelte';
  import SettingsForm from '../../controls/SettingsForm.svelte';
  import SimulatedBadge from '../../controls/SimulatedBadge.svelte';
  import { query } from '../../state/calls';
  import { instrumentEdits } from '../../state/instrument-edits.svelte';
  import { jobs } from '../../state/jobs.svelte';
  import { library } from '../../state/library.svelte';
  import { go } from '../../state/place.svelte';
  import { Remote } from '../../state/remote.svelte';
  import { draft, draftFor, portfolioKeys, search } from '../../state/draft.svelte';
  import SettingField from '../../controls/SettingField.svelte';
  import Plan from './Plan.svelte';
  import RivalFields from './RivalFields.svelte';
  import { commonKeys, isSearched, recipeFor, studyPresets } from './search.svelte';
  import SearchFields from './SearchFields.svelte';
  import { studies } from '../../state/studies.svelte';

  const WALK: SettingKey[] = ['testFrom', 'folds', 'seeds', 'window', 'gap'];
  /** A plan reads the whole dataset and trains for a moment. */
  const TYPING_PAUSE_MS = 250;

  let { dataset }: { dataset: Dataset } = $props();

  $effect.pre(() => {
    draftFor(dataset.name);
    if (!studyPresets().includes(draft.preset)) choosePreset(undefined);
  });

  /** A model that Train was to take further has its own preset. */
  const choosePreset = (preset?: string) => Object.assign(draft, { preset, fromModel: null });

  const recipe = $derived(recipeFor(dataset.name));
  /** A plan rests on the instrument too, which can be saved from this screen. */
  const asked = $derived(JSON.stringify([recipe, dataset.hash, dataset.instrument]));
  const planning = new Remote<Output<'planStudy'> & { answers: string }>();
  const plan = $derived(planning.value?.dataset.name === dataset.name ? planning.value : null);
  $effect(() => {
    const answers = asked;
    const load = () => planning.load(async () => ({ ...(await query('planStudy', JSON.parse(answers)[0])), answers }));
    const timer = setTimeout(load, untrack(() => plan) ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  });
  const isPlanned = $derived(plan?.answers === asked && !planning.error);

  /** The plan of one run, as the fields read it. The study and the account are resolved; the rest is the preset's. */
  const fields = $derived.by(() => {
    if (!plan) return null;
    const own = catalogue.preset(draft.preset).settings;
    const each = <Value,>(of: (key: SettingKey) => Value) =>
      Object.fromEntries(catalogue.keys.map((key) => [key, of(key)]));
    return {
      settings: { ...each((key) => catalogue.setting(key).default), ...own, ...plan.settings },
      sources: { ...each((key) => (key in own ? ('preset' as const) : ('default' as const))), ...plan.sources },
      accounting: plan.accounting,
      ranges: plan.folds[0],
      features: [],
      preset: draft.preset,
      trainingNotes: [],
      threads: 1,
      repeatable: true,
    };
  });
  const advancedKeys = $derived(
    commonKeys().filter(
      (key) =>
        !WALK.includes(key) &&
        !portfolioKeys().includes(key) &&
        key !== 'features' &&
        catalogue.setting(key).group !== 'costs',
    ),
  );
  const { summary, caution } = $derived(catalogue.preset(draft.preset));

  const suggestedName = $derived(nextFreeName(studies.takenNames, dataset.name, '-study'));
  const name = $derived(search.name.trim() || suggestedName);
  const submission = new Remote<void>();
  const problem = $derived.by(() => {
    if (studies.takenNames.includes(name)) return `A study is named "${name}" already. Choose another name.`;
    const empty = search.axes.find(({ values }) => !values.trim());
    return empty
      ? `Give the values of ${empty.key} to search, or take it out of the search.`
      : (instrumentEdits.obstacle(dataset.name) ?? planning.error);
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const study = name;
    void submission.load(async () => {
      await jobs.start('study', { ...recipe, name: study });
      go('Studies', { study });
      search.name = '';
    });
  }
</script>

<div class="new">
  <SettingsForm aria-label="New study" onsubmit={submit} oninput={() => (submission.error = null)}>
    <section>
      <label>
        Dataset
        <NameSelect
          bind:value={() => dataset.name, (name) => go('Studies', { dataset: name })}
          items={library.datasets}
        />
      </label>
      <p class="muted small"><SimulatedBadge of={dataset} /> {describeDataset(dataset)}</p>
      <EntriesAside idle={(key) => !commonKeys().includes(key)} />
      {#if !isSearched('preset')}
        <label>
          Preset
          <select bind:value={() => draft.preset, choosePreset}>
            {#each studyPresets() as preset (preset)}<option value={preset}>{preset}</option>{/each}
          </select>
        </label>
        <p class="muted small">{summary}</p>
        {#if caution}<Notice tone="warning">{caution}</Notice>{/if}
      {/if}
      <label>Name <input bind:value={search.name} placeholder={suggestedName} /></label>
    </section>
    {#if commonKeys().includes('features')}<InputList {dataset} />{/if}
    <section aria-label="Walk forward">
      <h2 class="muted small">Walk forward</h2>
      {#each WALK as key (key)}<SettingField {key} plan={fields} />{/each}
    </section>
    <PortfolioFields plan={fields} />
    <CostFields plan={fields} />
    <RivalFields dataset={dataset.name} />
    <SearchFields />
    <AdvancedFields keys={advancedKeys} plan={fields} />

    {#snippet footer()}
      {#if problem ?? submission.error}<Notice tone="error">{problem ?? submission.error}</Notice>{/if}
      <button class="button primary" disabled={!isPlanned || problem !== null || submission.pending}>
        <Play size={13} /> Start the study
      </button>
    {/snippet}
  </SettingsForm>
  <Plan {plan} stale={!isPlanned} refused={planning.error !== null} />
</div>

<style>
  .new {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(300px, 400px) minmax(340px, 1fr);
    min-height: 0;
  }
</style>
